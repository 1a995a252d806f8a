// AES-128-GCM behind the LWC Hardware API, whose port names these are.
module gcm_lwc #(
    parameter SMALL = 0  // 1 takes four times as long for a block, in little over half the area
) (
    input  wire        clk,
    input  wire        rst,
    input  wire [31:0] pdi_data,
    input  wire        pdi_valid,
    output wire        pdi_ready,
    input  wire [31:0] sdi_data,
    input  wire        sdi_valid,
    output wire        sdi_ready,
    output wire [31:0] do_data,
    output wire        do_valid,
    input  wire        do_ready,
    output wire        do_last
);
  wire        idle, decrypt, unused_hash, key_valid, key_last;
  wire [3:0]  word_bytes;
  wire        word_is_message, word_last, word_valid, word_ready;
  wire [31:0] result;
  wire        answer_valid, tag_last, tag_valid, tag_ready;

  lwc_shell u_shell (
      .clk_i            (clk),
      .rst_i            (rst),
      .pdi_data_i       (pdi_data),
      .pdi_valid_i      (pdi_valid),
      .pdi_ready_o      (pdi_ready),
      .sdi_valid_i      (sdi_valid),
      .sdi_ready_o      (sdi_ready),
      .do_data_o        (do_data),
      .do_valid_o       (do_valid),
      .do_ready_i       (do_ready),
      .do_last_o        (do_last),
      .idle_o           (idle),
      .decrypt_o        (decrypt),
      .hash_o           (unused_hash),
      .key_valid_o      (key_valid),
      .key_last_i       (key_last),
      .word_bytes_o     (word_bytes),
      .word_is_message_o(word_is_message),
      .word_last_o      (word_last),
      .word_valid_o     (word_valid),
      .word_ready_i     (word_ready),
      .answer_i         (result),
      .answer_bytes_i   (word_bytes),
      .answer_valid_i   (answer_valid),
      .answers_owed_i   (1'b0),
      .tag_i            (result),
      .tag_last_i       (tag_last),
      .tag_valid_i      (tag_valid),
      .tag_ready_o      (tag_ready)
  );

  gcm_aead #(
      .SMALL(SMALL)
  ) u_cipher (
      .clk_i            (clk),
      .rst_i            (rst),
      .idle_i           (idle),
      .decrypt_i        (decrypt),
      .key_i            (sdi_data),
      .key_valid_i      (key_valid),
      .key_last_o       (key_last),
      .word_i           (pdi_data),
      .word_bytes_i     (word_bytes),
      .word_is_message_i(word_is_message),
      .word_last_i      (word_last),
      .word_valid_i     (word_valid),
      .word_ready_o     (word_ready),
      .result_o         (result),
      .answer_valid_o   (answer_valid),
      .answer_ready_i   (do_ready),
      .tag_last_o       (tag_last),
      .tag_valid_o      (tag_valid),
      .tag_ready_i      (tag_ready)
  );
endmodule
