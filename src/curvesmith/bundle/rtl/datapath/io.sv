// The input-output unit: brings the inputs and the constants into the registers, and holds the results.
//
//   OpLoad       result_o is the input or constant that source_i names in the cycle after start_i, and else zero
//   OpOutput     a_i and b_i become results 2·source_i and 2·source_i + 1, if release_i is high
//   OpSetScalar  a_i takes the place of k_i in scalar_o, until clear_i or wipe_i
//
// A Protected unit has two more. Its result is a random number whenever none is due, so that no register
// shows a result's weight, or its distance from the one before.
//
//   OpChoose     result_o is a_i if the XOR of the four lowest bits of source_i is set, and else b_i
//   OpLimb       result_o is limb source_i of blinded_i
//
// Where jobs are interleaved, the top JobBits of source_i name the job.
module curvesmith_io (
    input  logic                                    clk_i,
    input  logic                                    rst_ni,
    input  logic                                    clear_i,
    input  logic                                    wipe_i,
    input  logic [        curvesmith_pkg::Jobs-1:0] release_i,
    input  logic                                    start_i,
    input  curvesmith_pkg::op_e                     op_i,
    input  logic [  curvesmith_pkg::SourceBits-1:0] source_i,
    input  logic                                    next_load_i,  // if Buffered: the next op_i is OpLoad
    input  logic                                    next_store_i, // if Buffered: OpOutput or OpSetScalar comes next
    input  logic [  curvesmith_pkg::SourceBits-1:0] next_source_i,
    input  logic [curvesmith_pkg::RegisterBits-1:0] a_i,
    input  logic [curvesmith_pkg::RegisterBits-1:0] b_i,
    input  logic [   curvesmith_pkg::FieldBits-1:0] read_a_i,  // a_i as it enters any buffer
    input  logic [   curvesmith_pkg::FieldBits-1:0] read_b_i,
    input  logic [   curvesmith_pkg::FieldBits-1:0] read_mask_i,  // which is on both of those
    input  curvesmith_pkg::scalars_t                k_i,
    input  curvesmith_pkg::group_inputs_t           inputs_i,
    input  logic [ curvesmith_pkg::BlindedBits-1:0] blinded_i,
    output logic [curvesmith_pkg::RegisterBits-1:0] result_o,
    output curvesmith_pkg::scalars_t                scalar_o,
    output curvesmith_pkg::group_results_t          results_o,
    output logic                                    damaged_o,
    output logic                                    noticed_o   // two cycles later; also for the scalars, and a load
);
  localparam int FieldBits = curvesmith_pkg::FieldBits;
  localparam int Bits = curvesmith_pkg::RegisterBits;
  localparam int ScalarBits = curvesmith_pkg::ScalarBits;
  localparam int SourceBits = curvesmith_pkg::SourceBits;
  localparam int Inputs = curvesmith_pkg::Inputs;
  localparam int ResultBits = curvesmith_pkg::Results * FieldBits;
  localparam int Jobs = curvesmith_pkg::Jobs;
  localparam int JobBits = curvesmith_pkg::JobBits;
  localparam int Random = 3;  // the source of the random factor

  logic [SourceBits-1:0] job, source;

  assign job    = source_i >> SourceBits - JobBits;
  assign source = source_i << JobBits >> JobBits;

  // ---- Loads

  localparam logic [Inputs-1:0] Loaded = curvesmith_pkg::UsedInputs & ~(Inputs'(curvesmith_pkg::Protected) << Random);

  logic [Bits-1:0] constant, value;
  logic misloaded;

  curvesmith_constants u_constants (
      .clk_i,
      .next_source_i(next_source_i << JobBits >> JobBits),
      .source_i     (source),
      .value_o      (constant)
  );

  genvar j, s;
  generate
    if (curvesmith_pkg::Buffered) begin : g_decoded_early
      logic [Jobs*Inputs-1:0] wanted, wanted_q;
      logic parity_q;

      for (j = 0; j < Jobs; j++) begin : g_job
        for (s = 0; s < Inputs; s++) begin : g_input
          assign wanted[j*Inputs+s] = Loaded[s] && next_load_i &&
                                      next_source_i == SourceBits'(j << SourceBits - JobBits | s);
        end
      end

      always_ff @(posedge clk_i) {wanted_q, parity_q} <= {wanted, ^wanted};
      assign misloaded = curvesmith_pkg::Protected && start_i && ^{wanted_q, parity_q};

      // An input's source is no constant's, so that is zero then.
      always_comb begin
        value = constant;
        for (int i = 0; i < Jobs * Inputs; i++) begin
          value = value | (Loaded[i%Inputs] && wanted_q[i] ? Bits'(inputs_i[i*FieldBits+:FieldBits]) : '0);
        end
      end
    end else begin : g_decoded_now
      always_comb begin
        value = constant;
        for (int i = 0; i < Jobs * Inputs; i++) begin
          if (Loaded[i%Inputs] && source == SourceBits'(i % Inputs) && (i < Inputs || job == SourceBits'(i / Inputs)))
            value = Bits'(inputs_i[i*FieldBits+:FieldBits]);
        end
      end
      assign misloaded = 1'b0;

      logic unused_next;
      assign unused_next = next_load_i;
    end
  endgenerate

  generate
    if (curvesmith_pkg::Protected) begin : g_protected
      localparam int Limbs = (curvesmith_pkg::BlindedBits + FieldBits - 1) / FieldBits;

      logic [Limbs*FieldBits-1:0] limbs;
      logic [Bits-1:0] taken;

      assign limbs = (Limbs * FieldBits)'(blinded_i);

      always_comb begin
        taken = Bits'(inputs_i[Random*FieldBits+:FieldBits]);
        // Where no random factor is loaded, its source may be a constant's.
        if (start_i && op_i == curvesmith_pkg::OpLoad &&
            !(curvesmith_pkg::UsedInputs[Random] && source == SourceBits'(Random)))
          taken = value;
        for (int i = 0; i < Limbs; i++) begin
          if (start_i && op_i == curvesmith_pkg::OpLimb && source == SourceBits'(i))
            taken = Bits'(limbs[i*FieldBits+:FieldBits]);
        end
        if (start_i && op_i == curvesmith_pkg::OpChoose) taken = ^(4'(source)) ? a_i : b_i;
      end

      always_ff @(posedge clk_i) result_o <= wipe_i ? '0 : taken;
    end else begin : g_plain
      always_ff @(posedge clk_i) result_o <= start_i && op_i == curvesmith_pkg::OpLoad && !wipe_i ? value : '0;

      logic unused_by_plain;
      assign unused_by_plain = ^{blinded_i, a_i, b_i};
    end
  endgenerate

  // ---- Each job's results and scalar

  logic [Jobs-1:0] damaged, noticed;

  generate
    for (j = 0; j < Jobs; j++) begin : g_job
      logic chosen;
      assign chosen = start_i && job == SourceBits'(j);

      curvesmith_results u_results (
          .clk_i,
          .rst_ni,
          .clear_i,
          .wipe_i,
          .release_i   (release_i[j]),
          .output_i    (chosen && op_i == curvesmith_pkg::OpOutput),
          .set_scalar_i(chosen && op_i == curvesmith_pkg::OpSetScalar),
          .next_store_i,
          .pair_i      (source),
          .a_i         (a_i[FieldBits-1:0]),
          .b_i         (b_i[FieldBits-1:0]),
          .read_a_i,
          .read_b_i,
          .read_mask_i,
          .k_i         (k_i[j*ScalarBits+:ScalarBits]),
          .scalar_o    (scalar_o[j*ScalarBits+:ScalarBits]),
          .results_o   (results_o[j*ResultBits+:ResultBits]),
          .damaged_o   (damaged[j]),
          .noticed_o   (noticed[j])
      );
    end
  endgenerate

  assign damaged_o = |damaged;
  assign noticed_o = |noticed || misloaded;
endmodule
