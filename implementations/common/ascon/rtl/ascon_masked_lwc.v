// Ascon-AEAD128 in two shares, behind the LWC Hardware API for protected cores. A round takes two
// clocks and one word of rdi_data, and a permutation one clock more.
//
// lwc_shell sees the first share alone, which holds instructions and headers. Its comparison of tags
// is handed the word that it compares with, and so fails only when it is told to.
module ascon_masked_lwc (
    input  wire         clk,
    input  wire         rst,
    input  wire [63:0]  pdi_data,
    input  wire         pdi_valid,
    output wire         pdi_ready,
    input  wire [63:0]  sdi_data,
    input  wire         sdi_valid,
    output wire         sdi_ready,
    input  wire [319:0] rdi_data,
    input  wire         rdi_valid,
    output wire         rdi_ready,
    output wire [63:0]  do_data,
    output wire         do_valid,
    input  wire         do_ready,
    output wire         do_last
);
  localparam [3:0] NONCE = 0, DATA = 1, EARLY_KEY = 2, OPERANDS = 3, CROSS = 4, ROUND = 5,
                   LATE_KEY = 6, TAG = 7, TAG_CROSS = 8, FOLD = 9, VERDICT = 10, ENDED = 11;
  localparam [3:0] FIRST_OF_TAIL = 6, LAST_OF_TAIL = 9;  // the words of nonce and tag

  function [31:0] swapped(input [31:0] x);
    swapped = {x[7:0], x[15:8], x[23:16], x[31:24]};
  endfunction

  // From a flag for each byte of the bus, the first at the top, to a word of a lane.
  function [31:0] spread(input [3:0] flags, input [7:0] value);
    spread = {{8{flags[0]}}, {8{flags[1]}}, {8{flags[2]}}, {8{flags[3]}}} & {4{value}};
  endfunction

  reg [3:0] step_q, index_q, round_q;
  reg [1:0] key_index_q;
  reg [5:0] fold_q;  // one-hot: the next fold, and last the verdict
  reg adds_key_q, is_message_q, is_padding_q, has_ended_q, is_final_q, has_tag_header_q;

  wire       idle, decrypt, unused_hash, key_valid, tag_ready;
  wire [3:0] word_bytes, bytes, marker;
  wire       word_is_message, word_last, word_valid, padder_ready, ends_block, ends_input, valid;

  wire is_message = is_padding_q ? is_message_q : word_is_message;
  wire answers    = step_q == DATA && valid && is_message && bytes[3];
  wire is_ready   = step_q == DATA && (do_ready || !answers);
  wire takes_data = valid && is_ready;
  wire takes_nonce = step_q == NONCE && word_valid;
  wire takes_tag  = step_q == TAG && tag_ready;
  wire is_last    = index_q == LAST_OF_TAIL;
  // The last word of a received tag stays on pdi_data until the verdict.
  wire tag_valid  = step_q == TAG && !(decrypt && is_last) || step_q == VERDICT;

  wire [31:0]  state_word[0:1], right[0:1];
  wire [319:0] operands[0:1];
  wire [1:0]   verdict;
  wire [31:0]  answer[0:1];

  genvar n;
  generate
    for (n = 0; n < 2; n = n + 1) begin : g_share
      wire [31:0] word = swapped(pdi_data[63-32*n-:32]);

      assign answer[n] = swapped(word ^ state_word[n]);

      ascon_masked_share #(
          .IS_FIRST(n == 0)
      ) u_share (
          .clk_i           (clk),
          .key_word_i      (swapped(sdi_data[63-32*n-:32])),
          .takes_key_i     (key_valid),
          .starts_i        (idle),
          .index_i         (index_q),
          .word_i          (word),
          .kept_i          (spread(step_q == NONCE ? 4'b1111 : bytes, 8'hFF)),
          .padding_i       (spread(step_q == NONCE ? 4'b0000 : marker, 8'h01)),
          .absorbs_i       (takes_nonce || takes_data),
          .decrypts_i      (decrypt && step_q == DATA && is_message),
          .separates_i     (takes_data && is_message && !is_message_q),
          .adds_key_early_i(step_q == EARLY_KEY),
          .adds_key_late_i (step_q == LATE_KEY),
          .state_word_o    (state_word[n]),
          .round_i         (round_q),
          .takes_operands_i(step_q == OPERANDS || step_q == ROUND && round_q != 4'd12),
          .crosses_i       (step_q == CROSS && rdi_valid),
          .ends_round_i    (step_q == ROUND),
          .mask_i          (rdi_data),
          .other_operands_i(operands[1-n]),
          .operands_o      (operands[n])
      );

      ascon_masked_comparison #(
          .IS_FIRST(n == 0)
      ) u_comparison (
          .clk_i        (clk),
          .clear_i      (idle),
          .difference_i (answer[n]),
          .takes_word_i (takes_tag && decrypt),
          .folds_i      (step_q == FOLD ? fold_q[4:0] : 5'd0),
          .crosses_i    (step_q == TAG_CROSS && rdi_valid),
          .concludes_i  (step_q == FOLD && fold_q[5]),
          .mask_i       (rdi_data[31:0]),
          .other_right_i(right[1-n]),
          .right_o      (right[n]),
          .verdict_o    (verdict[n])
      );
    end
  endgenerate

  wire [31:0] compared = pdi_data[63:32] ^ {31'd0, step_q == VERDICT && verdict[0] == verdict[1]};
  wire sends_tag = step_q == TAG && !decrypt && has_tag_header_q;

  assign rdi_ready     = step_q == CROSS || step_q == TAG_CROSS;
  assign do_data[31:0] = answer[1] & swapped(spread(answers ? bytes : 4'd0, 8'hFF)) |
                         swapped(state_word[1]) & {32{sends_tag}};

  lwc_shell u_shell (
      .clk_i            (clk),
      .rst_i            (rst),
      .pdi_data_i       (pdi_data[63:32]),
      .pdi_valid_i      (pdi_valid),
      .pdi_ready_o      (pdi_ready),
      .sdi_valid_i      (sdi_valid),
      .sdi_ready_o      (sdi_ready),
      .do_data_o        (do_data[63:32]),
      .do_valid_o       (do_valid),
      .do_ready_i       (do_ready),
      .do_last_o        (do_last),
      .idle_o           (idle),
      .decrypt_o        (decrypt),
      .hash_o           (unused_hash),
      .key_valid_o      (key_valid),
      .key_last_i       (&key_index_q),
      .word_bytes_o     (word_bytes),
      .word_is_message_o(word_is_message),
      .word_last_o      (word_last),
      .word_valid_o     (word_valid),
      .word_ready_i     (step_q == NONCE || padder_ready),
      .answer_i         (answer[0]),
      .answer_bytes_i   (bytes),
      .answer_valid_i   (answers),
      .answers_owed_i   (1'b0),
      .tag_i            (decrypt ? compared : swapped(state_word[0])),
      .tag_last_i       (is_last && (!decrypt || step_q == VERDICT)),
      .tag_valid_i      (tag_valid),
      .tag_ready_o      (tag_ready)
  );

  lwc_padder #(
      .BLOCK_WORDS(4)
  ) u_padder (
      .clk_i       (clk),
      .clear_i     (idle),
      .word_bytes_i(word_bytes),
      .word_last_i (word_last),
      .word_valid_i(word_valid),
      .word_ready_o(padder_ready),
      .bytes_o     (bytes),
      .marker_o    (marker),
      .ends_block_o(ends_block),
      .ends_input_o(ends_input),
      .valid_o     (valid),
      .ready_i     (is_ready)
  );

  always @(posedge clk) begin
    case (step_q)
      NONCE: if (takes_nonce) begin
        index_q <= is_last ? 4'd0 : index_q + 4'd1;
        if (is_last) step_q <= OPERANDS;
      end
      DATA: if (takes_data) begin
        index_q      <= ends_block ? 4'd0 : index_q + 4'd1;
        is_message_q <= is_message;
        is_padding_q <= !ends_input && (is_padding_q || word_last);
        has_ended_q  <= has_ended_q || is_message && !is_padding_q && word_last;
        if (ends_block) step_q <= ends_input && is_message ? EARLY_KEY : OPERANDS;
        round_q      <= 4'd4;
      end
      EARLY_KEY: begin
        {adds_key_q, is_final_q} <= 2'b11;
        {step_q, round_q, index_q} <= {OPERANDS, 4'd0, FIRST_OF_TAIL};
      end
      OPERANDS: step_q <= CROSS;
      CROSS: if (rdi_valid) {step_q, round_q} <= {ROUND, round_q + 4'd1};
      ROUND: step_q <= round_q != 4'd12 ? CROSS : adds_key_q ? LATE_KEY : DATA;
      LATE_KEY: {step_q, adds_key_q} <= {is_final_q ? TAG : DATA, 1'b0};
      TAG: if (takes_tag) begin
        if (is_last) fold_q <= 6'd1;
        else index_q <= index_q + 4'd1;
        step_q <= decrypt ? TAG_CROSS : is_last ? ENDED : TAG;
      end
      TAG_CROSS: if (rdi_valid) step_q <= fold_q != 0 ? FOLD : TAG;
      FOLD: {step_q, fold_q} <= {fold_q[5] ? VERDICT : TAG_CROSS, fold_q << 1};
      VERDICT: if (tag_ready) step_q <= ENDED;
      default: ;
    endcase
    if (has_ended_q && do_valid && do_ready) has_tag_header_q <= 1'b1;
    if (idle) begin
      {step_q, index_q, round_q, fold_q} <= {NONCE, FIRST_OF_TAIL, 4'd0, 6'd0};
      adds_key_q <= 1'b1;
      {is_message_q, is_padding_q, has_ended_q, is_final_q, has_tag_header_q} <= 5'd0;
    end
    if (key_valid) key_index_q <= key_index_q + 2'd1;
    if (rst) key_index_q <= 2'd0;
  end
endmodule
