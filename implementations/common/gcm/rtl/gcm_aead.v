// The mode of AES-128-GCM with a 96-bit nonce, behind lwc_shell. It answers each message word in
// the cycle in which it takes it. Timing depends on lengths alone.
//
// The tag's mask is encrypted last, while the lengths are hashed, so that it needs no register.
module gcm_aead #(
    parameter SMALL = 0
) (
    input  wire        clk_i,
    input  wire        rst_i,
    input  wire        idle_i,
    input  wire        decrypt_i,

    input  wire [31:0] key_i,
    input  wire        key_valid_i,
    output wire        key_last_o,

    input  wire [31:0] word_i,
    input  wire [3:0]  word_bytes_i,
    input  wire        word_is_message_i,
    input  wire        word_last_i,
    input  wire        word_valid_i,
    output wire        word_ready_o,

    output wire [31:0] result_o,  // an answer or a word of the tag
    output wire        answer_valid_o,
    input  wire        answer_ready_i,
    output wire        tag_last_o,
    output wire        tag_valid_o,
    input  wire        tag_ready_i
);
  // The phase. One is set until the tag has gone.
  reg nonce_phase_q;
  reg subkey_phase_q;  // after a new key: the encrypted zero block goes to GHASH
  reg data_phase_q;
  reg pad_phase_q;     // zeros fill the last block of AD or message
  reg length_phase_q;
  reg tag_phase_q;

  reg [127:0] key_q;
  reg [95:0]  nonce_q;
  reg [31:0]  counter_q, ad_bytes_q, message_bytes_q;
  reg [1:0]   index_q;  // of the word in its key or block
  reg         message_ended_q;

  wire [31:0] stream, hash_word;
  wire        stream_valid, counter_taken, has_subkey, hash_ready, hash_settled;

  wire last_index   = index_q == 2'd3;
  wire is_empty     = !word_bytes_i[3];
  wire needs_answer = word_is_message_i && !is_empty;
  wire may_take     = data_phase_q && hash_ready;
  wire data_ready   = may_take && (!needs_answer || stream_valid && answer_ready_i);

  wire takes_nonce  = nonce_phase_q && word_valid_i;
  wire nonce_ends   = takes_nonce && index_q[1];
  wire takes_data   = data_ready && word_valid_i;
  wire hashes_data  = takes_data && !is_empty;
  wire type_ends    = takes_data && word_last_i;
  wire message_ends = type_ends && word_is_message_i;
  wire needs_pad    = !is_empty && !last_index;
  wire hashes_key   = subkey_phase_q && stream_valid && hash_ready;
  wire hashes       = hashes_key || hashes_data || (pad_phase_q || length_phase_q) && hash_ready;
  wire block_ends   = hash_ready && last_index;
  wire pad_ends     = pad_phase_q && block_ends;
  wire subkey_ends  = hashes_key && last_index;
  wire tag_moves    = tag_valid_o && tag_ready_i;

  assign key_last_o     = last_index;
  assign word_ready_o   = nonce_phase_q || data_ready;
  // The hash is still zero while the subkey passes.
  assign result_o       = stream ^ (data_phase_q ? word_i : hash_word);
  assign answer_valid_o = may_take && word_valid_i && needs_answer && stream_valid;
  assign tag_valid_o    = tag_phase_q && hash_settled && stream_valid;
  assign tag_last_o     = last_index;

  wire [127:0] lengths      = {29'd0, ad_bytes_q, 3'd0, 29'd0, message_bytes_q, 3'd0};
  wire         hashes_input = data_phase_q && (decrypt_i || !word_is_message_i);
  wire [31:0]  hashed       = length_phase_q ? lengths[{~index_q, 5'd0}+:32] :
                              hashes_input ? word_i : result_o;

  // Only a last word can be partial, so whole words are counted and its bytes are put below them.
  wire       is_whole      = word_bytes_i[0];
  wire [1:0] partial_bytes = word_bytes_i[1] ? 2'd3 : word_bytes_i[2] ? 2'd2 : 2'd1;

  always @(posedge clk_i) begin
    nonce_phase_q   <= nonce_phase_q && !nonce_ends;
    subkey_phase_q  <= nonce_ends && !has_subkey || subkey_phase_q && !subkey_ends;
    data_phase_q    <= nonce_ends && has_subkey || subkey_ends || pad_ends && !message_ended_q ||
                       data_phase_q && !(type_ends && (needs_pad || word_is_message_i));
    pad_phase_q     <= type_ends && needs_pad || pad_phase_q && !block_ends;
    length_phase_q  <= message_ends && !needs_pad || pad_ends && message_ended_q ||
                       length_phase_q && !block_ends;
    tag_phase_q     <= length_phase_q && block_ends || tag_phase_q && !(tag_moves && last_index);
    message_ended_q <= message_ended_q || message_ends;

    if (key_valid_i) key_q <= {key_q[95:0], key_i};
    if (takes_nonce) nonce_q <= {nonce_q[63:0], word_i};

    if (takes_nonce) counter_q <= 32'd2;
    else if (message_ends) counter_q <= 32'd1;
    else if (counter_taken) counter_q <= counter_q + 32'd1;

    if (hashes_data && word_is_message_i) begin
      if (is_whole) message_bytes_q[31:2] <= message_bytes_q[31:2] + 30'd1;
      else message_bytes_q[1:0] <= partial_bytes;
    end
    if (hashes_data && !word_is_message_i) begin
      if (is_whole) ad_bytes_q[31:2] <= ad_bytes_q[31:2] + 30'd1;
      else ad_bytes_q[1:0] <= partial_bytes;
    end

    // Every operation starts by encrypting the zero block, which is dropped if the key is not new.
    if (idle_i) begin
      nonce_phase_q <= 1'b1;
      {subkey_phase_q, data_phase_q, pad_phase_q, length_phase_q, tag_phase_q} <= 5'd0;
      {nonce_q, counter_q, ad_bytes_q, message_bytes_q, message_ended_q} <= 0;
    end

    if (rst_i || nonce_ends) index_q <= 2'd0;
    else if (key_valid_i || takes_nonce || hashes || tag_moves) index_q <= index_q + 2'd1;
  end

  wire restarts = idle_i || nonce_ends && has_subkey || message_ends;
  wire uses_up  = subkey_ends || hashes_data && word_is_message_i && last_index;

  generate
    if (SMALL != 0) begin : g_columns
      gcm_small_key_stream u_stream (
          .clk_i        (clk_i),
          .key_i        (key_q),
          .block_i      ({nonce_q, counter_q}),
          .block_taken_o(counter_taken),
          .restart_i    (restarts),
          .hold_i       (nonce_phase_q),
          .index_i      (index_q),
          .word_o       (stream),
          .valid_o      (stream_valid),
          .used_up_i    (uses_up)
      );
    end else begin : g_rounds
      gcm_key_stream u_stream (
          .clk_i        (clk_i),
          .key_i        (key_q),
          .block_i      ({nonce_q, counter_q}),
          .block_taken_o(counter_taken),
          .restart_i    (restarts),
          .hold_i       (nonce_phase_q),
          .index_i      (index_q),
          .word_o       (stream),
          .valid_o      (stream_valid),
          .used_up_i    (uses_up)
      );
    end
  endgenerate

  gcm_ghash #(
      .DIGIT(SMALL != 0 ? 4 : 16)
  ) u_ghash (
      .clk_i      (clk_i),
      .clear_i    (idle_i),
      .new_key_i  (key_valid_i),
      .has_key_o  (has_subkey),
      .word_i     (hashed),
      .bytes_i    (data_phase_q ? word_bytes_i : {4{!pad_phase_q}}),
      .take_i     (hashes),
      .ready_o    (hash_ready),
      .hash_word_o(hash_word),
      .settled_o  (hash_settled),
      .next_word_i(tag_moves)
  );
endmodule
