// Montgomery multiplication, a·b / 2^(Steps·Digit) modulo any odd m, with carry-save adders (Tawalbeh,
// Mohammad and Gutub, 2009, algorithm 3). b must be below m, and a may be any number of Bits bits.
//
// The running value P = sum + carry stays below 2m, since (P + b + m) / 2 does. So Bits + 1 bits
// hold it and Bits + 2 hold a step, and one conditional subtraction reduces it.
//
// last_o comes Steps cycles after start_i. From the next cycle, P stays until another start.
// A Staged one holds each row in a register, which its bit of a clears, and all that comes a cycle later.
module curvesmith_carry_save_array #(
    parameter int Bits   = 8,    // width of the modulus
    parameter int Digit  = 1,    // bits of a in a cycle: the radix is 2^Digit
    parameter bit Staged = 1'b0  // the rows have registers
) (
    input  logic            clk_i,
    input  logic            rst_ni,
    input  logic            start_i,
    input  logic [Bits-1:0] a_i,
    input  logic [Bits-1:0] b_i,
    input  logic [Bits-1:0] modulus_i,
    output logic            last_o,
    output logic [  Bits:0] sum_o,
    output logic [  Bits:0] carry_o
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Digit < 1 || Digit > Bits) begin : g_illegal
      $error("Digit must be from 1 to Bits");
    end
  endgenerate
`endif

  localparam int Steps = (Bits + Digit - 1) / Digit;
  localparam int CountBits = $clog2(Steps > 1 ? Steps : 2);
  localparam int Near = Steps > 16 ? 16 * Digit : Bits;

  logic [Bits-1:0] b_q;
  logic [Near-1:0] a_q, a_d;
  logic [Bits:0] sum_d, carry_d;
  logic [CountBits-1:0] step_q;
  logic [Digit*Bits-1:0] rows;
  logic running_q, ending, clearing, adding;

  assign ending = running_q && step_q == CountBits'(Steps - 1);

  // Only sixteen digits of a shift. To choose the next sixteen takes a third of the logic of shifting them all.
  generate
    if (Near < Bits) begin : g_groups
      localparam int Groups = 2 ** (CountBits - 4);

      logic [Groups*Near-1:0] rest_q;

      always_ff @(posedge clk_i) if (start_i) rest_q <= (Groups * Near)'(a_i[Bits-1:Near]);
      assign a_d = step_q[3:0] == '1 ? rest_q[32'(step_q[CountBits-1:4])*Near+:Near] : a_q >> Digit;
    end else begin : g_whole
      assign a_d = a_q >> Digit;
    end
  endgenerate

  generate
    if (Staged) begin : g_staged
      always_ff @(posedge clk_i or negedge rst_ni) begin
        if (!rst_ni) {clearing, adding, last_o} <= '0;
        else {clearing, adding, last_o} <= {start_i, running_q, ending};
      end

      always_ff @(posedge clk_i) for (int i = 0; i < Digit; i++) rows[i*Bits+:Bits] <= a_q[i] ? b_q : '0;
    end else begin : g_direct
      assign {clearing, adding, last_o} = {start_i, running_q, ending};

      always_comb for (int i = 0; i < Digit; i++) rows[i*Bits+:Bits] = a_q[i] ? b_q : '0;
    end
  endgenerate

  logic [Bits:0] row, row_sum, row_carry;
  logic [Bits+1:0] x, y, z;

  always_comb begin
    sum_d   = sum_o;
    carry_d = carry_o;
    for (int i = 0; i < Digit; i++) begin
      row       = {1'b0, rows[i*Bits+:Bits]};
      row_sum   = sum_d ^ carry_d ^ row;
      row_carry = (sum_d & carry_d) | (row & (sum_d | carry_d));
      // Adding m to an odd total makes it even, so the halving drops only a zero.
      x         = {1'b0, row_sum};
      y         = {row_carry, 1'b0};
      z         = row_sum[0] ? {2'b00, modulus_i} : '0;
      sum_d     = (Bits + 1)'((x ^ y ^ z) >> 1);
      carry_d   = (Bits + 1)'((x & y) | (z & (x | y)));
    end
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) running_q <= 1'b0;
    else running_q <= start_i || (running_q && !ending);
  end

  always_ff @(posedge clk_i) begin
    a_q    <= start_i ? a_i[Near-1:0] : a_d;
    step_q <= start_i ? '0 : step_q + CountBits'(running_q);
    if (start_i) b_q <= b_i;
    if (clearing) begin
      sum_o   <= '0;
      carry_o <= '0;
    end else if (adding) begin
      sum_o   <= sum_d;
      carry_o <= carry_d;
    end
  end
endmodule
