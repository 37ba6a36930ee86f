// The processor behind two AXI4-Stream interfaces. It takes a packet for each job, runs the jobs in groups,
// and gives a packet for each, in the order in which they came.
//
//   job      {8'b0, operation, tag}           then the inputs
//   result   {5'b0, status, operation, tag}   then the results, which are zero unless the status is 0
//
// The tag has 16 bits and the operation 8. Each number fills whole words, the least significant first.
//
// A group starts when it has Jobs jobs, when the next job has another operation, or when its first job has
// waited Timeout cycles for an idle processor. A packet that has only partly arrived holds nothing up.
// A packet of the wrong length, or with an operation that the core lacks, gets status 7, and one with a
// bit set above the width of a number status 2. A job's inputs are cleared as its result leaves.
module curvesmith_stream_processor #(
    parameter int Timeout = curvesmith_stream_pkg::Timeout  // one or more
) (
    input  logic        clk_i,
    input  logic        rst_ni,
    input  logic [31:0] s_axis_tdata,
    input  logic        s_axis_tlast,
    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    output logic [31:0] m_axis_tdata,
    output logic        m_axis_tlast,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic        busy_o          // a group is running
);
`ifndef ALTERA_RESERVED_QIS  // Quartus Standard has no elaboration tasks
  generate
    if (Timeout < 1) begin : g_illegal
      $error("Timeout must be positive");
    end
  endgenerate
`endif

  localparam int Jobs = curvesmith_pkg::Jobs;
  localparam int Bits = curvesmith_pkg::FieldBits;
  localparam int ScalarBits = curvesmith_pkg::ScalarBits;
  localparam int Slots = curvesmith_pkg::Slots;
  localparam int Results = curvesmith_pkg::Results;
  localparam int InputWords = curvesmith_stream_pkg::InputWords;
  localparam int Outputs = curvesmith_stream_pkg::Outputs;
  localparam int Padded = (Bits + 31) / 32 * 32;
  localparam int OutputWords = Outputs * Padded / 32;
  localparam int TimerBits = $clog2(Timeout + 1);

  // The jobs' places form a ring. These have a bit for each place.
  logic [Jobs-1:0] filling_q, sending_q;  // one-hot: where the next job goes, and whose result is next
  logic [Jobs-1:0] waiting_q, grouped_q;  // whole jobs that have not started; those started and not yet sent
  logic awake_q, start_q, finished_q, done;

  // ---- Receiving

  logic [InputWords+1:0] received_q;  // one-hot: the header, each word of the inputs, and anything beyond
  logic [7:0] arriving_q, operation_q;  // the operations of this packet and of the waiting jobs
  logic [31:0] spare, data_q;
  logic take, header, arrived, clash, known;

  curvesmith_word_select #(
      .Bits (32 * InputWords),
      .Word (32),
      .Words(InputWords)
  ) u_spare (
      .value_i(curvesmith_stream_pkg::SpareBits),
      .step_i (received_q[InputWords:1]),
      .word_o (spare)
  );

  assign header = received_q[0];
  assign clash = !header && waiting_q != '0 && arriving_q != operation_q;
  assign s_axis_tready = awake_q && (filling_q & (waiting_q | grouped_q)) == '0 && !clash;
  assign take = s_axis_tvalid && s_axis_tready;
  assign arrived = take && s_axis_tlast;
  assign known = arriving_q[7:5] == '0 && curvesmith_stream_pkg::Operations[arriving_q[4:0]];

  always_ff @(posedge clk_i) begin
    data_q <= s_axis_tdata;
    if (take && header) arriving_q <= s_axis_tdata[23:16];
    if (arrived && waiting_q == '0) operation_q <= header ? s_axis_tdata[23:16] : arriving_q;
  end

  // ---- The jobs

  logic [Jobs*ScalarBits-1:0] k;
  logic [Jobs*Bits-1:0] x, y;
  logic [Jobs*Slots*Bits-1:0] slots;
  logic [3*Jobs-1:0] statuses;
  logic [Jobs*Results*Bits-1:0] results;
  logic [Jobs*32*(1+OutputWords)-1:0] packets;
  logic [Jobs-1:0] refused;
  logic leaves;

  genvar j, i;
  generate
    for (j = 0; j < Jobs; j++) begin : g_job
      localparam int Packet = j * 32 * (1 + OutputWords);

      logic [32*InputWords-1:0] inputs_q;
      logic [23:0] header_q;
      logic malformed_q, too_wide_q, clearing_q, shifting_q;
      logic [2:0] status;

      always_ff @(posedge clk_i) begin
        // These two steer many flip-flops, so they come from registers, a cycle after the handshake.
        clearing_q <= !awake_q || (leaves && sending_q[j]);
        shifting_q <= take && filling_q[j] && !header;
        if (clearing_q) inputs_q <= '0;
        else if (shifting_q) inputs_q <= (32 * InputWords)'({data_q, inputs_q} >> 32);

        if (take && filling_q[j]) begin
          if (header) header_q <= s_axis_tdata[23:0];
          malformed_q <= !(received_q[InputWords] && known);
          too_wide_q <= !header && (too_wide_q || ((s_axis_tdata & spare) != '0 &&
                                                   !curvesmith_stream_pkg::Masking[arriving_q[4:0]]));
        end
      end

      // Inputs 0 to 2 are k, x and y, and the slots follow. One that no operation takes is zero.
      for (i = 0; i < 3 + Slots; i++) begin : g_input
        localparam int Width = i == 0 ? ScalarBits : Bits;
        localparam int Word = 32'(curvesmith_stream_pkg::FirstWords[16*i+:16]);

        logic [Width-1:0] value;
        assign value = curvesmith_stream_pkg::UsedInputs[i] ? inputs_q[32*Word+:Width] : '0;

        if (i == 0) begin : g_k
          assign k[j*Width+:Width] = value;
        end else if (i == 1) begin : g_x
          assign x[j*Width+:Width] = value;
        end else if (i == 2) begin : g_y
          assign y[j*Width+:Width] = value;
        end else begin : g_slot
          assign slots[(j*Slots+i-3)*Width+:Width] = value;
        end
      end

      assign refused[j] = malformed_q || too_wide_q;
      assign status = malformed_q ? 3'(curvesmith_pkg::StatusUnsupported)
                    : too_wide_q ? 3'(curvesmith_pkg::StatusOutOfRange) : statuses[3*j+:3];
      assign packets[Packet+:32] = {5'b0, status, header_q};

      for (i = 0; i < Outputs; i++) begin : g_output
        assign packets[Packet+32+i*Padded+:Padded] = Padded'(results[(j*Results+i)*Bits+:Bits]);
      end

      logic unused_bits;
      assign unused_bits = ^{inputs_q[31:0], results[j*Results*Bits+:Results*Bits]};
    end
  endgenerate

  logic unused_ready;

  curvesmith_processor #(
      .Zeroisable(1'b0),
      .WordPort  (1'b0)
  ) u_processor (
      .clk_i,
      .rst_ni,
      .start_i          (start_q),
      .op_i             (operation_q[curvesmith_pkg::OperationBits-1:0]),
      .k_i              (k),
      .x_i              (x),
      .y_i              (y),
      .slots_i          (slots),
      .operand_write_i  (1'b0),
      .operand_address_i('0),
      .operand_data_i   ('0),
      .zeroise_i        (1'b0),
      .random_i         ('0),
      .random_valid_i   (1'b0),
      .random_ready_o   (unused_ready),
      .busy_o,
      .done_o           (done),
      .status_o         (statuses),
      .results_o        (results)
  );

  // ---- Sending

  logic [OutputWords:0] sent_q;  // one-hot: the word of the packet that is next
  logic [32*(1+OutputWords)-1:0] packet;
  logic [31:0] word;
  logic give;

  curvesmith_word_select #(
      .Bits (Jobs * 32 * (1 + OutputWords)),
      .Word (32 * (1 + OutputWords)),
      .Words(Jobs)
  ) u_packet (
      .value_i(packets),
      .step_i (sending_q),
      .word_o (packet)
  );

  curvesmith_word_select #(
      .Bits (32 * (1 + OutputWords)),
      .Word (32),
      .Words(1 + OutputWords)
  ) u_word (
      .value_i(packet),
      .step_i (sent_q),
      .word_o (word)
  );

  assign give   = finished_q && (!m_axis_tvalid || m_axis_tready);
  assign leaves = give && sent_q[OutputWords];

  always_ff @(posedge clk_i) begin
    if (give) begin
      m_axis_tdata <= !sent_q[0] && (refused & sending_q) != '0 ? '0 : word;
      m_axis_tlast <= sent_q[OutputWords];
    end
  end

  // ---- Forming groups

  logic [TimerBits-1:0] waited_q;
  logic could_start;

  assign could_start = waiting_q != '0 && grouped_q == '0 && !start_q;

  always_ff @(posedge clk_i) waited_q <= could_start ? waited_q + 1'b1 : TimerBits'(1);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {awake_q, start_q, finished_q, m_axis_tvalid, waiting_q, grouped_q} <= '0;
      filling_q  <= Jobs'(1);
      sending_q  <= Jobs'(1);
      received_q <= (InputWords + 2)'(1);
      sent_q     <= (OutputWords + 1)'(1);
    end else begin
      awake_q       <= 1'b1;
      start_q       <= could_start && (&waiting_q || clash || waited_q == TimerBits'(Timeout));
      waiting_q     <= (start_q ? '0 : waiting_q) | (arrived ? filling_q : '0);
      m_axis_tvalid <= give || (m_axis_tvalid && !m_axis_tready);

      if (arrived) begin
        received_q <= (InputWords + 2)'(1);
        filling_q  <= Jobs'({filling_q, filling_q[Jobs-1]});
      end else if (take && !received_q[InputWords+1]) begin
        received_q <= received_q << 1;
      end

      if (give) sent_q <= (OutputWords + 1)'({sent_q, sent_q[OutputWords]});
      if (start_q) grouped_q <= waiting_q;
      if (done) finished_q <= 1'b1;
      if (leaves) begin
        grouped_q  <= grouped_q & ~sending_q;
        finished_q <= grouped_q != sending_q;
        sending_q  <= Jobs'({sending_q, sending_q[Jobs-1]});
      end
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (start_q) assert (!busy_o && !finished_q) else $fatal(1, "a group starts before the last has left");
    if (give) assert ((grouped_q & sending_q) != '0) else $fatal(1, "a result is sent for a job that did not run");
  end
`endif
endmodule
