// A polynomial over GF(2), modulo z^Bits + z^High + z^Middle + z^Low + 1.
//
// Each fold replaces z^Bits by the lower terms, which shortens the excess by Bits − High.
module curvesmith_reduction #(
    parameter int InBits = 8,                           // at least Bits
    parameter int Bits   = curvesmith_pkg::FieldBits,   // the degree of the modulus
    parameter int High   = curvesmith_pkg::TapHigh,     // its highest middle exponent
    parameter int Middle = curvesmith_pkg::TapMiddle,   // both 0 for a trinomial
    parameter int Low    = curvesmith_pkg::TapLow
) (
    input  logic [InBits-1:0] value_i,
    output logic [  Bits-1:0] reduced_o
);
  localparam int Folds = (InBits - High - 1) / (Bits - High);

  logic [InBits-1:0] value, excess;

  always_comb begin
    value  = value_i;
    excess = '0;
    for (int i = 0; i < Folds; i++) begin
      excess = value >> Bits;
      value  = InBits'(value[Bits-1:0]) ^ excess ^ (excess << High) ^ ((excess << Middle) ^ (excess << Low));
    end
    reduced_o = value[Bits-1:0];
  end

  logic unused_excess;
  assign unused_excess = ^{value, excess};
endmodule
