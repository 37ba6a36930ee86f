// Several carry-save Montgomery multipliers that share one final addition and subtraction.
//
// Each way is a unit, with a bit of start_i. At most one starts in a cycle, and all take the same time, so
// at most one finishes in a cycle. A way may start again ceil(Bits / Digit) + 1 cycles after its start, and
// its result is valid ceil(Bits / Word) + 3 cycles after that.
module curvesmith_multiplier_carry_save_bank #(
    parameter int Bits  = 8,  // width of the modulus
    parameter int Digit = 1,  // bits of a in a cycle: the radix is 2^Digit
    parameter int Word  = 4,  // bits of a carry chain
    parameter int Ways  = 2   // multipliers
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic [Ways-1:0] start_i,
    input  logic [Bits-1:0] a_i,
    input  logic [Bits-1:0] b_i,
    input  logic [Bits-1:0] modulus_i,
    output logic [Bits-1:0] result_o
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Word < 1 || Ways < 2) begin : g_illegal
      $error("Word must be positive, and Ways at least 2");
    end
  endgenerate
`endif

  localparam int Words = (Bits + Word - 1) / Word;
  localparam int Width = Words * Word;
  localparam int WayBits = $clog2(Ways);

  logic [Ways-1:0] last;
  logic [Ways*(Bits+1)-1:0] sums, carries;
  logic [WayBits-1:0] way_q;  // the one that finished last
  logic [Bits:0] sum, carry;
  logic [Width-1:0] modulus;
  logic wrapped_q;

  genvar w, s;
  generate
    for (w = 0; w < Ways; w++) begin : g_way
      curvesmith_carry_save_array #(
          .Bits  (Bits),
          .Digit (Digit),
          .Staged(1'b1)
      ) u_array (
          .clk_i,
          .rst_ni,
          .start_i(start_i[w]),
          .a_i,
          .b_i,
          .modulus_i,
          .last_o (last[w]),
          .sum_o  (sums[w*(Bits+1)+:Bits+1]),
          .carry_o(carries[w*(Bits+1)+:Bits+1])
      );

`ifndef SYNTHESIS
      localparam int Interval = (Bits + Digit - 1) / Digit + 1;

      curvesmith_unit_checker #(
          .Interval(Interval),
          .Reads   (Interval + Words + 2),
          .Bits    (Bits)
      ) u_checker (
          .clk_i,
          .rst_ni,
          .start_i  (start_i[w]),
          .checked_i(a_i != '0),
          .modular_i(1'b1),
          .modulus_i
      );
`endif
    end
  endgenerate

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Ways; i++) if (last[i]) way_q <= WayBits'(i);
  end

  always_comb begin
    {sum, carry} = {sums[Bits:0], carries[Bits:0]};
    for (int i = 1; i < Ways; i++) begin
      if (way_q == WayBits'(i)) {sum, carry} = {sums[i*(Bits+1)+:Bits+1], carries[i*(Bits+1)+:Bits+1]};
    end
  end

  assign modulus = Width'(modulus_i);

  // In each stage, x and y move down by a word. A word of their sum enters x from the top, and in the next
  // stage that word less the modulus's enters y.
  generate
    for (s = 0; s <= Words; s++) begin : g_stage
      logic [Width-1:0] x_q, y_q;
      logic [Word:0] difference;
      logic excess_q, carry_q, fits_q;  // the sum has 2^Bits more; a carry; and no borrow

      if (s == 0) begin : g_operands
        always_ff @(posedge clk_i) begin
          x_q      <= Width'(sum[Bits-1:0]);
          y_q      <= Width'(carry[Bits-1:0]);
          excess_q <= sum[Bits] || carry[Bits];
        end
        assign {carry_q, fits_q} = 2'b01;
        assign difference = {fits_q, Word'(0)};
      end else begin : g_word
        logic [Word:0] total;

        assign total = {1'b0, g_stage[s-1].x_q[Word-1:0]} + {1'b0, g_stage[s-1].y_q[Word-1:0]} +
                       (Word + 1)'(g_stage[s-1].carry_q);
        assign difference = {1'b0, x_q[Width-1-:Word]} + {1'b0, ~modulus[(s-1)*Word+:Word]} + (Word + 1)'(fits_q);

        always_ff @(posedge clk_i) begin
          x_q      <= Width'({total[Word-1:0], g_stage[s-1].x_q} >> Word);
          y_q      <= Width'({g_stage[s-1].difference[Word-1:0], g_stage[s-1].y_q} >> Word);
          excess_q <= g_stage[s-1].excess_q;
          carry_q  <= total[Word];
          fits_q   <= g_stage[s-1].difference[Word];
        end
      end
    end
  endgenerate

  logic [Bits-1:0] plain_q, shifted_q;

  always_ff @(posedge clk_i) begin
    plain_q   <= Bits'(g_stage[Words].x_q);
    shifted_q <= Bits'({g_stage[Words].difference[Word-1:0], g_stage[Words].y_q} >> Word);
    wrapped_q <= g_stage[Words].excess_q || g_stage[Words].carry_q || g_stage[Words].difference[Word];
  end

  assign result_o = wrapped_q ? shifted_q : plain_q;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (start_i != '0 && a_i != '0) begin  // a flush has zeros, and starts them all
      assert ((start_i & (start_i - 1'b1)) == '0)
      else $fatal(1, "two multipliers of a bank start in one cycle");
    end
  end
`endif
endmodule
