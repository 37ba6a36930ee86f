// Issues each line of jobs.txt (0 0 op a b c expected) to one unit, as fast as its interval allows, and
// looks at the result in the one cycle that its latency names. Operands are unknown in all other cycles.
// The ways of a unit start one cycle after another.
// A line that starts with a modulus and its inverse sets those, once every result is out if Patient.
module unit_bench;
  localparam int Bits = unit_pkg::RegisterBits;

  logic clk = 1'b0, rst_n = 1'b0, start = 1'b0;
  logic [Bits-1:0] a, b, c, result, next_a, next_b, next_c, wanted, observed;
  logic [unit_pkg::FieldBits-1:0] modulus = unit_pkg::Modulus, next_modulus;
  logic [$bits(unit_pkg::Inverse)-1:0] inverse = unit_pkg::Inverse, next_inverse;
  logic [4:0] op, next_op, due_op;
  logic [Bits-1:0] wanted_queue[$];
  logic [4:0] op_queue[$];
  int due_queue[$];
  int file, cycle = 0, checked = 0, way = 0;

  `include "instance.svh"

  task automatic tick;
    #1;
    if (due_queue.size() != 0 && due_queue[0] == cycle) begin
      due_op = op_queue.pop_front();
      #1;
      if (observed !== wanted_queue[0]) $fatal(1, "job %0d: %h, not %h", checked, observed, wanted_queue[0]);
      wanted_queue.delete(0);
      due_queue.delete(0);
      checked++;
    end
    #1 clk = 1'b1;
    #1 clk = 1'b0;
    cycle++;
  endtask

  initial begin
    file = $fopen("jobs.txt", "r");
    tick();
    rst_n = 1'b1;
    while ($fscanf(
        file, "%h %h %h %h %h %h %h", next_modulus, next_inverse, next_op, next_a, next_b, next_c, wanted
    ) == 7) begin
      if (next_modulus != '0) begin
        if (unit_pkg::Patient) while (due_queue.size() != 0) tick();
        {modulus, inverse} = {next_modulus, next_inverse};
      end else begin
        {start, op, a, b, c} = {1'b1, next_op, next_a, next_b, next_c};
        wanted_queue.push_back(wanted);
        op_queue.push_back(op);
        due_queue.push_back(cycle + unit_pkg::Latency);
        tick();
        {op, a, b, c} = 'x;
        start = 1'b0;
        way = (way + 1) % unit_pkg::Ways;
        if (way == 0) repeat (unit_pkg::Interval - unit_pkg::Ways) tick();
      end
    end
    repeat (unit_pkg::Latency) tick();
    $display("%0d checked", checked);
    $finish;
  end

  logic unused;
  assign unused = ^{op, due_op, a, b, c, rst_n, modulus, inverse};
endmodule
