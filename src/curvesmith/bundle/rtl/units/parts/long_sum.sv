// a + b modulo 2^Bits, with the carry chain cut into Stages equal words. Each cycle adds one
// word, so the latency is Stages cycles, and a new sum may start in every cycle.
//
// A word that is longer than Block is added by carry selection: each further block forms its sum with and
// without a carry.
//
// Steady operands stay for all Stages cycles, so only the sum and the carries need registers.
module curvesmith_long_sum #(
    parameter int Bits   = 8,     // width of the operands and of the sum
    parameter int Stages = 2,     // pipeline stages
    parameter int Block  = Bits,  // the longest carry chain
    parameter bit Steady = 1'b0   // the operands stay until the sum is complete
) (
    input  logic            clk_i,
    input  logic [Bits-1:0] a_i,
    input  logic [Bits-1:0] b_i,
    output logic [Bits-1:0] sum_o
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Stages < 1 || Block < 1) begin : g_illegal
      $error("Stages and Block must be positive");
    end
  endgenerate
`endif

  localparam int Word = (Bits + Stages - 1) / Stages;
  localparam int Width = Stages * Word;
  localparam int Blocks = (Word + Block - 1) / Block;

  // Both operands shift down by a word in each stage, and the sum enters `a` from the top.
  genvar s, k;
  generate
    for (s = 0; s <= Stages; s++) begin : g_stage
      logic [Width-1:0] a, b;
      logic carry;
      if (s == 0) begin : g_operands
        assign a = Width'(a_i);
        assign b = Width'(b_i);
        assign carry = 1'b0;
      end else begin : g_word
        logic [Word:0] word;
        for (k = 0; k < Blocks; k++) begin : g_block
          localparam int Low = k * Word / Blocks;
          localparam int Length = (k + 1) * Word / Blocks - Low;

          logic [Length:0] x, y, sum;

          assign x = {1'b0, g_stage[s-1].a[Low+:Length]};
          assign y = {1'b0, g_stage[s-1].b[Low+:Length]};
          if (k == 0) begin : g_lowest
            assign sum = x + y + (Length + 1)'(g_stage[s-1].carry);
          end else begin : g_selected
            logic [Length:0] plain, carried;
            logic unused_one;
            assign plain = x + y;
            assign {carried, unused_one} = {x, 1'b1} + {y, 1'b1};
            assign sum = g_block[k-1].carry_out ? carried : plain;
          end

          logic carry_out;
          assign {carry_out, word[Low+:Length]} = sum;
        end
        assign word[Word] = g_block[Blocks-1].carry_out;
        always_ff @(posedge clk_i) carry <= word[Word];

        if (Steady) begin : g_steady
          logic [Word-1:0] word_q;
          always_ff @(posedge clk_i) word_q <= word[Word-1:0];
          assign a = Width'({word_q, g_stage[s-1].a} >> Word);
          assign b = Width'({Word'(0), g_stage[s-1].b} >> Word);
        end else begin : g_moving
          always_ff @(posedge clk_i) begin
            a <= Width'({word[Word-1:0], g_stage[s-1].a} >> Word);
            b <= Width'({Word'(0), g_stage[s-1].b} >> Word);
          end
        end
      end
    end
  endgenerate

  // After the last stage, all of b has been shifted out.
  logic [Width-Bits:0] unused_overflow;
  logic [Width-1:0] unused_zeros;

  assign {unused_overflow, sum_o} = {g_stage[Stages].carry, g_stage[Stages].a};
  assign unused_zeros = g_stage[Stages].b;
endmodule
