// One share of a comparison of tags. It ANDs the equal bits of each word into a running product,
// then folds that onto itself, and so unmasks nothing but the one bit of the verdict.
//
// A product comes back one place further on. In its own place it would meet its own mask.
module ascon_masked_comparison #(
    parameter IS_FIRST = 1
) (
    input  wire        clk_i,
    input  wire        clear_i,
    input  wire [31:0] difference_i,
    input  wire        takes_word_i,
    input  wire [4:0]  folds_i,  // by 16, 8, 4, 2 or 1; at most one is set
    input  wire        crosses_i,
    input  wire        concludes_i,
    input  wire [31:0] mask_i,
    input  wire [31:0] other_right_i,
    output wire [31:0] right_o,
    output reg         verdict_o
);
  function [31:0] turned(input [31:0] x, input integer count);
    turned = x >> count | x << 32 - count;
  endfunction

  localparam [31:0] ONES = IS_FIRST ? ~32'd0 : 32'd0;

  reg [31:0] left_q, right_q, cross_q;

  wire [31:0] product = turned((left_q & right_q) ^ cross_q, 1);

  reg [31:0] folded;
  integer i;
  always @* begin
    folded = 32'd0;
    for (i = 0; i < 5; i = i + 1) if (folds_i[i]) folded = folded | turned(product, 1 << i);
  end

  assign right_o = right_q;

  always @(posedge clk_i) begin
    if (takes_word_i || |folds_i) begin
      left_q  <= takes_word_i ? difference_i ^ ONES : folded;
      right_q <= product;
    end
    if (crosses_i) cross_q <= (left_q & other_right_i) ^ mask_i;
    if (concludes_i) verdict_o <= product[0];
    if (clear_i) {left_q, right_q, cross_q, verdict_o} <= {64'd0, ONES, 1'b0};
  end
endmodule
