// As gcm_key_stream, but a column a clock, with eight S-boxes in place of twenty. State and round key
// are shift registers of four words, and ShiftRows is wired into every fourth shift.
module gcm_small_key_stream (
    input  wire         clk_i,
    input  wire [127:0] key_i,
    input  wire [127:0] block_i,
    output wire         block_taken_o,
    input  wire         restart_i,
    input  wire         hold_i,

    input  wire [1:0]   index_i,
    output wire [31:0]  word_o,
    output reg          valid_o,
    input  wire         used_up_i
);
  localparam [7:0] NINTH_CONSTANT = 8'h1b;

  // Row r moves left by r * turns columns.
  function [127:0] shift_rows(input [127:0] x, input integer turns);
    integer place;
    for (place = 0; place < 16; place = place + 1)
      shift_rows[127-8*place-:8] = x[127-8*((place+4*turns*(place%4))%16)-:8];
  endfunction

  reg [127:0] state_q, round_key_q, result_q;
  reg [7:0]   constant_q;  // the key schedule's, which also counts the rounds
  reg [3:0]   column_q;    // one-hot
  reg         last_round_q, done_q, load_q, finish_q;

  // Of the modules for a whole round, synthesis keeps the first column alone.
  /* verilator lint_off UNUSEDSIGNAL */
  wire [127:0] substituted, mixed, stepped;
  /* verilator lint_on UNUSEDSIGNAL */

  aes_round u_round (
      .state_i  ({4{state_q[127:96]}}),
      .shifted_o(substituted),
      .mixed_o  (mixed)
  );

  aes_key_step u_key_step (
      .key_i     (round_key_q),
      .constant_i(constant_q),
      .key_o     (stepped)
  );

  wire [31:0]  key_word = column_q[0] ? stepped[127:96] : round_key_q[127:96] ^ round_key_q[31:0];
  wire [31:0]  column   = (last_round_q ? substituted[127:96] : mixed[127:96]) ^ key_word;
  wire [127:0] moved    = {state_q[95:0], column};
  wire         finish_d = done_q && !load_q && !restart_i && !valid_o && !hold_i;

  assign block_taken_o = load_q;
  assign word_o        = result_q[{~index_i, 5'd0}+:32];

  always @(posedge clk_i) begin
    if (load_q) begin
      state_q     <= shift_rows(block_i ^ key_i, 1);
      round_key_q <= key_i;
      {constant_q, column_q, last_round_q, done_q} <= {8'h01, 4'b0001, 2'b00};
    end else if (!done_q) begin
      state_q     <= column_q[3] ? shift_rows(moved, 1) : moved;
      round_key_q <= {round_key_q[95:0], key_word};
      column_q    <= {column_q[2:0], column_q[3]};
      if (column_q[3]) begin
        constant_q   <= {constant_q[6:0], 1'b0} ^ (constant_q[7] ? 8'h1b : 8'h00);
        last_round_q <= constant_q == NINTH_CONSTANT;
        done_q       <= last_round_q;
      end
    end
    // The last ShiftRows was one too many.
    if (finish_q) result_q <= shift_rows(state_q, 3);

    finish_q <= finish_d;
    load_q   <= restart_i || finish_d;
    valid_o  <= !restart_i && (finish_q || valid_o && !used_up_i);
  end
endmodule
