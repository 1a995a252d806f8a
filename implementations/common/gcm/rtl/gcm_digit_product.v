// The carry-less product of 128 bits and 16, by one step of Karatsuba's method: with even and odd
// bits apart, three products of 64 bits and 8 do the work of four.
module gcm_digit_product (
    input  wire [127:0] factor_i,
    input  wire [15:0]  digit_i,
    output wire [142:0] product_o
);
  wire [63:0] factor_even, factor_odd;
  wire [7:0]  digit_even, digit_odd;
  wire [70:0] evens, odds, both;

  gcm_narrow_product u_narrow[2:0] (
      .factor_i ({factor_even, factor_odd, factor_even ^ factor_odd}),
      .digit_i  ({digit_even, digit_odd, digit_even ^ digit_odd}),
      .product_o({evens, odds, both})
  );

  wire [71:0] product_even = {1'b0, evens} ^ {odds, 1'b0};
  wire [70:0] product_odd  = both ^ (evens ^ odds);

  genvar i;
  generate
    for (i = 0; i < 72; i = i + 1) begin : g_pair
      if (i < 8) begin : g_digit
        assign {digit_odd[i], digit_even[i]} = digit_i[2*i+:2];
      end
      if (i < 64) begin : g_factor
        assign {factor_odd[i], factor_even[i]} = factor_i[2*i+:2];
      end
      if (i < 71) begin : g_odd
        assign product_o[2*i+1] = product_odd[i];
      end
      assign product_o[2*i] = product_even[i];
    end
  endgenerate
endmodule
