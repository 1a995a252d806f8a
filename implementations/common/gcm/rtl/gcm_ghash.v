// GHASH, DIGIT bits a clock, and two clocks more for each block.
//
// GCM puts the lowest power of x first, and Horner's rule wants the highest first. So a block is
// read here as a polynomial in y = 1/x, bit i being y^i, and words are multiplied as they come,
// with no buffer. That reading scales every block by y^127; the subkey is divided by y^127 once,
// by the same multiplier, to make up for it.
module gcm_ghash #(
    parameter DIGIT = 16  // or 4
) (
    input  wire        clk_i,
    input  wire        clear_i,      // starts a hash
    input  wire        new_key_i,    // the next block is the subkey H
    output reg         has_key_o,

    input  wire [31:0] word_i,
    input  wire [3:0]  bytes_i,      // the others count as zero
    input  wire        take_i,       // only while ready_o is high
    output reg         ready_o,

    output wire [31:0] hash_word_o,
    output wire        settled_o,    // every block that was taken is in the hash
    input  wire        next_word_i   // moves hash_word_o on
);
  // GCM's polynomial backwards, y^128 + y^127 + y^126 + y^121 + 1, and y^-127 modulo that.
  localparam [127:0] MODULUS = 128'hC2000000_00000000_00000000_00000001;  // but for its y^128
  localparam [127:0] SCALE   = 128'hE6080000_00000000_00000000_00000003;

  localparam DIGITS = 32 / DIGIT;

  function [127:0] reduce(input [127+DIGIT:0] value);
    reg [127+DIGIT:0] rest;
    integer i;
    begin
      rest = value;
      for (i = DIGIT - 1; i >= 0; i = i - 1)
        rest[i+:128] = rest[i+:128] ^ {128{rest[128+i]}} & MODULUS;
      reduce = rest[127:0];
    end
  endfunction

  reg [127:0]       subkey_q, hash_q;
  reg [127+DIGIT:0] sum_q;  // reduced a clock late, beside the next product
  reg [31:0]        word_q;
  reg [DIGIT-1:0]   digit_q;
  reg [1:0]         index_q;  // of word_q in its block

  // A word's way: its parts become digits, from the top, and a clock later each is multiplied.
  reg [DIGITS-1:0] part_q;
  reg multiply_q, last_digit_q, finish_q;

  wire [126+DIGIT:0] product;
  generate
    if (DIGIT == 16) begin : g_karatsuba
      gcm_digit_product u_product (
          .factor_i (subkey_q),
          .digit_i  (digit_q),
          .product_o(product)
      );
    end else begin : g_plain
      wire [130:0] factor = {3'd0, subkey_q};
      assign product = factor & {131{digit_q[0]}} ^ factor << 1 & {131{digit_q[1]}} ^
                       factor << 2 & {131{digit_q[2]}} ^ factor << 3 & {131{digit_q[3]}};
    end
  endgenerate

  wire [127:0] reduced   = reduce(sum_q);
  wire [31:0]  addend    = word_q ^ hash_word_o;
  wire         last_word = index_q == 2'd3;

  assign hash_word_o = hash_q[{~index_q, 5'd0}+:32];
  assign settled_o   = ready_o && !finish_q;

  integer i;
  always @(posedge clk_i) begin
    if (ready_o)
      for (i = 0; i < 4; i = i + 1) word_q[8*i+:8] <= bytes_i[i] ? word_i[8*i+:8] : 8'd0;
    digit_q <= addend[DIGIT-1:0];
    for (i = 0; i < DIGITS - 1; i = i + 1) if (part_q[i]) digit_q <= addend[31-DIGIT*i-:DIGIT];

    if (clear_i || finish_q) sum_q <= 0;
    else if (multiply_q) sum_q <= {reduced, {DIGIT{1'b0}}} ^ {1'b0, product};

    if (clear_i) hash_q <= 128'd0;
    else if (finish_q && has_key_o) hash_q <= reduced;

    if (new_key_i) subkey_q <= SCALE;
    else if (finish_q && !has_key_o) subkey_q <= reduced;
    has_key_o <= !new_key_i && (has_key_o || finish_q);

    part_q       <= {part_q[DIGITS-2:0], take_i};
    multiply_q   <= |part_q;
    last_digit_q <= part_q[DIGITS-1] && last_word;
    finish_q     <= last_digit_q;
    ready_o      <= ready_o ? !take_i : part_q[DIGITS-2] && !last_word || last_digit_q;
    if (part_q[DIGITS-1] || next_word_i) index_q <= index_q + 2'd1;

    if (clear_i) begin
      {part_q, multiply_q, last_digit_q, finish_q} <= 0;
      ready_o <= 1'b1;
      index_q <= 2'd0;
    end
  end
endmodule
