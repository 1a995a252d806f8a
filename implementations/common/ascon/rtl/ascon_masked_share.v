// One of the two shares of the masked Ascon-AEAD128: its key, its state and its half of the round.
//
// The round is domain-oriented masking (Gross, Mangard and Korak). The shares meet only in cross_q,
// under a fresh mask. That is fed from registers of its own, operand_q, which hold the state after
// the S-box's first affine map: a glitch in that map would show both shares of a bit, and so would
// a register that takes in a key or data.
//
// Lane j is bits 64 * j and up. Words are as the lanes have them, with the first byte lowest.
module ascon_masked_share #(
    parameter IS_FIRST = 1  // it takes the constants
) (
    input  wire         clk_i,
    input  wire [31:0]  key_word_i,
    input  wire         takes_key_i,

    input  wire         starts_i,
    input  wire [3:0]   index_i,     // of the word that is read, or that takes word_i
    input  wire [31:0]  word_i,
    input  wire [31:0]  kept_i,      // the bits of word_i that hold data
    input  wire [31:0]  padding_i,
    input  wire         absorbs_i,
    input  wire         decrypts_i,
    input  wire         separates_i,
    input  wire         adds_key_early_i,  // to lanes 2 and 3
    input  wire         adds_key_late_i,   // to lanes 3 and 4
    output wire [31:0]  state_word_o,

    input  wire [3:0]   round_i,     // whose operands are taken next
    input  wire         takes_operands_i,
    input  wire         crosses_i,
    input  wire         ends_round_i,
    input  wire [319:0] mask_i,
    input  wire [319:0] other_operands_i,
    output wire [319:0] operands_o
);
  localparam [63:0] IV = 64'h00001000808C0001;

  function [63:0] diffuse(input [63:0] x, input integer s, input integer t);
    diffuse = x ^ (x >> s | x << 64 - s) ^ (x >> t | x << 64 - t);
  endfunction

  // Lane j takes lane j + 1.
  function [319:0] next_lanes(input [319:0] x);
    next_lanes = {x[63:0], x[319:64]};
  endfunction

  reg [127:0] key_q;
  reg [319:0] state_q, operand_q, cross_q;

  wire [319:0] left  = next_lanes(IS_FIRST ? ~operand_q : operand_q);
  wire [319:0] right = next_lanes(next_lanes(operand_q));

  wire [63:0] w0, w1, w2, w3, w4;
  assign {w4, w3, w2, w1, w0} = operand_q ^ (left & right) ^ cross_q;
  wire [319:0] after_round = {diffuse(w4, 7, 41),
                              diffuse(w3 ^ w2, 10, 17),
                              diffuse(IS_FIRST ? ~w2 : w2, 1, 6),
                              diffuse(w1 ^ w0, 61, 39),
                              diffuse(w0 ^ w4, 19, 28)};

  wire [63:0] x0, x1, x2, x3, x4;
  wire [63:0] constant = IS_FIRST ? {56'd0, ~round_i, round_i} : 64'd0;
  assign {x4, x3, x2, x1, x0} = ends_round_i ? after_round : state_q;

  // It is always the plaintext that goes in.
  wire [31:0] plaintext = (decrypts_i ? word_i ^ state_word_o : word_i) & kept_i;
  wire [31:0] absorbed  = IS_FIRST ? plaintext ^ padding_i : plaintext;

  reg [319:0] added;
  integer i;
  always @* begin
    added = {IS_FIRST && separates_i, 319'd0};
    for (i = 0; i < 10; i = i + 1)
      if (absorbs_i && index_i == i[3:0] && (i < 4 || i >= 6))
        added[32*i+:32] = added[32*i+:32] ^ absorbed;
    if (adds_key_early_i) added[255:128] = added[255:128] ^ key_q;
    if (adds_key_late_i) added[319:192] = added[319:192] ^ key_q;
  end

  // Words 0 to 3 or 6 to 9, by the low bits of their numbers.
  wire [127:0] readable = index_i < 4 ? state_q[127:0] : {state_q[255:192], state_q[319:256]};

  assign state_word_o = readable[32*index_i[1:0]+:32];
  assign operands_o   = operand_q;

  always @(posedge clk_i) begin
    if (takes_key_i) key_q <= {key_word_i, key_q[127:32]};
    state_q <= starts_i ? {128'd0, key_q, IS_FIRST ? IV : 64'd0} : {x4, x3, x2, x1, x0} ^ added;
    if (takes_operands_i) operand_q <= {x4 ^ x3, x3, x2 ^ x1 ^ constant, x1, x0 ^ x4};
    if (crosses_i) cross_q <= (left & next_lanes(next_lanes(other_operands_i))) ^ mask_i;
  end
endmodule
