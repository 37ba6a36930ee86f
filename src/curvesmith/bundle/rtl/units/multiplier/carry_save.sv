// A carry-save Montgomery multiplier, with a word-serial final addition and the subtraction that the
// paper of Tawalbeh, Mohammad and Gutub omits.
//
// The next start may come ceil(Bits / Digit) + ceil(Bits / Word) cycles after start_i. The result is valid
// one cycle after that, or three if Pipelined.
module curvesmith_multiplier_carry_save #(
    parameter int Bits      = 8,    // width of the modulus
    parameter int Digit     = 1,    // bits of a in a cycle: the radix is 2^Digit
    parameter int Word      = 4,    // bits of the final addition in a cycle
    parameter bit Pipelined = 1'b0  // the final addition has three stages, for a faster clock
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            start_i,
    input  logic [Bits-1:0] a_i,
    input  logic [Bits-1:0] b_i,
    input  logic [Bits-1:0] modulus_i,
    output logic [Bits-1:0] result_o
);
  logic [Bits:0] sum, carry;
  logic last;

  curvesmith_carry_save_array #(
      .Bits (Bits),
      .Digit(Digit)
  ) u_array (
      .clk_i,
      .rst_ni,
      .start_i,
      .a_i,
      .b_i,
      .modulus_i,
      .last_o (last),
      .sum_o  (sum),
      .carry_o(carry)
  );

  logic [Bits-1:0] unused_plain;
  logic [  Bits:0] unused_shifted;
  logic unused_wrapped, unused_zero;

  curvesmith_mod_sum #(
      .Bits     (Bits),
      .Word     (Word),
      .Pipelined(Pipelined)
  ) u_sum (
      .clk_i,
      .rst_ni,
      .start_i   (last),
      .subtract_i(1'b0),
      .a_i       (sum[Bits-1:0]),
      .b_i       (carry[Bits-1:0]),
      .excess_i  (sum[Bits] || carry[Bits]),
      .modulus_i,
      .result_o,
      .plain_o   (unused_plain),
      .shifted_o (unused_shifted),
      .wrapped_o (unused_wrapped),
      .zero_o    (unused_zero)
  );

`ifndef SYNTHESIS
  localparam int Busy = (Bits + Digit - 1) / Digit + (Bits + Word - 1) / Word;

  curvesmith_unit_checker #(
      .Interval(Busy),
      .Reads   (Busy + 32'(Pipelined)),
      .Bits    (Bits)
  ) u_checker (
      .clk_i,
      .rst_ni,
      .start_i,
      .checked_i(a_i != '0),
      .modular_i(1'b1),
      .modulus_i
  );
`endif
endmodule
