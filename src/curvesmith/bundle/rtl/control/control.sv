// Everything narrower than a field element: the flag registers, their logic, the digit source and
// the status.
//
// A flag register holds a truth value in its lowest bit, or an index. Only those that the microcode writes
// are built, so register 0 is always zero, and only those that it gives an index have more than one bit.
// Flags are read in the decode stage and written in the execute stage, so a result can be used two
// words later. The first status that a job reports is the one that stays.
//
// Interleaved jobs each have a digit unit and a status. The units recode and advance together, and the
// top JobBits of the immediate say whose digit is read or whose status is reported.
module curvesmith_control (
    input  logic                                       clk_i,
    input  logic                                       rst_ni,
    input  logic                                       clear_i,               // a job starts
    input  logic                                       decode_i,
    input  curvesmith_pkg::control_t                   control_i,
    input  logic [curvesmith_pkg::FlagAddressBits-1:0] comparison_address_i,  // in decode; 0 for none
    input  logic                                       comparison_i,          // in execute
    input  logic [  curvesmith_pkg::OperationBits-1:0] operation_i,
    input  curvesmith_pkg::scalars_t                   k_i,
    input  logic [      curvesmith_pkg::FieldBits-1:0] order_i,
    input  logic [    curvesmith_pkg::BlinderBits-1:0] blinder_i,
    input  logic                                       seeded_i,
    input  logic                                       wipe_i,
    output logic                                       parity_o,              // of the execute stage
    output curvesmith_pkg::flags_t                     flags_o,
    output curvesmith_pkg::conditions_t                conditions_o,          // each flag's next truth value
    output curvesmith_pkg::statuses_t                  status_o
);
  localparam int Stride = curvesmith_pkg::FlagStride;
  localparam int AddressBits = curvesmith_pkg::FlagAddressBits;
  localparam int IndexBits = curvesmith_pkg::IndexBits;
  localparam int OperationBits = curvesmith_pkg::OperationBits;
  localparam int ImmediateBits = curvesmith_pkg::ImmediateBits;
  localparam int ScalarBits = curvesmith_pkg::ScalarBits;
  localparam int DigitBits = 5 + 2 * IndexBits;
  localparam int Jobs = curvesmith_pkg::Jobs;

  curvesmith_pkg::control_op_e op_q;
  curvesmith_pkg::digit_t digit;
  logic [AddressBits-1:0] result_address_q, comparison_address_q;
  logic [ImmediateBits-1:0] immediate_q, job;
  logic [OperationBits-1:0] operation_q;
  logic [IndexBits-1:0] a, b, a_q, b_q, sum;
  logic [3:0] truth_table;
  logic [Stride-1:0] result;

  curvesmith_flag_select #(
      .Bits (IndexBits),
      .Named(curvesmith_pkg::FirstOperandFlags)
  ) u_a (
      .flags_i  (flags_o),
      .address_i(control_i.a),
      .value_o  (a)
  );

  curvesmith_flag_select #(
      .Bits (IndexBits),
      .Named(curvesmith_pkg::SecondOperandFlags)
  ) u_b (
      .flags_i  (flags_o),
      .address_i(control_i.b),
      .value_o  (b)
  );

  always_ff @(posedge clk_i) begin
    if (clear_i) operation_q <= operation_i;
    immediate_q <= control_i.immediate;
    a_q         <= a;
    b_q         <= b;
  end

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      op_q                 <= curvesmith_pkg::ControlNone;
      result_address_q     <= '0;
      comparison_address_q <= '0;
    end else if (decode_i) begin
      op_q                 <= control_i.op;
      result_address_q     <= control_i.result;
      comparison_address_q <= comparison_address_i;
    end else begin
      op_q                 <= curvesmith_pkg::ControlNone;
      result_address_q     <= '0;
      comparison_address_q <= '0;
    end
  end

  logic [Jobs*DigitBits-1:0] digits;

  assign job = immediate_q >> ImmediateBits - curvesmith_pkg::JobBits;

  genvar j;
  generate
    for (j = 0; j < Jobs; j++) begin : g_job
      logic [2:0] status_q;
      logic reports;

      curvesmith_digits u_digits (
          .clk_i,
          .rst_ni,
          .recode_i(op_q == curvesmith_pkg::ControlRecode),
          .mode_i  (immediate_q[1:0]),
          .next_i  (op_q == curvesmith_pkg::ControlNextDigit),
          .k_i     (k_i[j*ScalarBits+:ScalarBits]),
          .blinder_i,
          .order_i,
          .wipe_i,
          .digit_o (digits[j*DigitBits+:DigitBits])
      );

      assign reports = op_q == curvesmith_pkg::ControlReport && job == ImmediateBits'(j) && a_q[0];
      assign status_o[3*j+:3] = status_q;

      always_ff @(posedge clk_i or negedge rst_ni) begin
        if (!rst_ni) status_q <= curvesmith_pkg::StatusOk;
        else if (clear_i || wipe_i) status_q <= curvesmith_pkg::StatusOk;
        else if (reports && status_q == curvesmith_pkg::StatusOk) status_q <= immediate_q[2:0];
      end
    end
  endgenerate

  always_comb begin
    digit = digits[DigitBits-1:0];
    for (int other = 1; other < Jobs; other++) begin
      if (job == ImmediateBits'(other)) digit = digits[other*DigitBits+:DigitBits];
    end
  end

  assign parity_o = ^{op_q, result_address_q, comparison_address_q} ^ (op_q != curvesmith_pkg::ControlNone && ^immediate_q);
  assign truth_table = immediate_q[3:0];
  assign sum = a_q + b_q + IndexBits'(immediate_q);

  always_comb begin
    result = Stride'(truth_table[{b_q[0], a_q[0]}]);
    if (op_q == curvesmith_pkg::ControlIsOperation) begin
      result = Stride'(immediate_q[OperationBits-1:0] == operation_q);
    end else if (curvesmith_pkg::Protected && op_q == curvesmith_pkg::ControlIsSeeded) begin
      result = Stride'(seeded_i);
    end else if (curvesmith_pkg::AddsIndices && op_q == curvesmith_pkg::ControlAddIndex) begin
      result = Stride'(sum);
    end else if (op_q == curvesmith_pkg::ControlDigit) begin
      unique case (immediate_q[3:0])
        curvesmith_pkg::DigitNonzero:       result = Stride'(digit.nonzero);
        curvesmith_pkg::DigitNegative:      result = Stride'(digit.negative);
        curvesmith_pkg::DigitMore:          result = Stride'(digit.more);
        curvesmith_pkg::DigitScalarZero:    result = Stride'(digit.scalar_zero);
        curvesmith_pkg::DigitScalarNegated: result = Stride'(digit.scalar_negated);
        curvesmith_pkg::DigitPosition:      result = Stride'(digit.position);
        default:                            result = Stride'(digit.index);
      endcase
    end
  end

  assign flags_o[Stride-1:0] = '0;
  assign conditions_o[0] = 1'b0;

  genvar i;
  generate
    for (i = 1; i < 2 ** AddressBits; i++) begin : g_flag
      localparam logic [Stride-1:0] Built = curvesmith_pkg::WideFlags[i] ? '1 : Stride'(curvesmith_pkg::WrittenFlags[i]);

      logic [Stride-1:0] flag_d, flag_q;

      assign flag_d = Built & (result_address_q == AddressBits'(i) ? result
                             : comparison_address_q == AddressBits'(i) ? Stride'(comparison_i) : flag_q);

      always_ff @(posedge clk_i or negedge rst_ni) begin
        if (!rst_ni) flag_q <= '0;
        else if (wipe_i) flag_q <= '0;
        else flag_q <= flag_d;
      end

      // A comparison result comes from far away, so it takes the short cut only where a branch needs it.
      // A protected core's branch waits for the register.
      assign conditions_o[i] = curvesmith_pkg::Protected ? flag_q[0]
                             : curvesmith_pkg::BranchesOnComparisons ? flag_d[0]
                             : result_address_q == AddressBits'(i) ? result[0] : flag_q[0];
      assign flags_o[i*Stride+:Stride] = Built & flag_q;
    end
  endgenerate

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (decode_i && comparison_address_i != '0)
      assert (comparison_address_i != control_i.result) else $fatal(1, "two results go to one flag register");
  end
`endif
endmodule
