/*
 * Compiled with each model, given the fields of CORE_SHAPE, RESET_LEVEL, and for each port that
 * the core has a macro such as PDI_DATA with the core's own spelling of it. With TRACED, the
 * model can write the file "waveform".
 */
#include "Vdut.h"
#include "core.h"

#include <cstring>

namespace {

VerilatedContext *context;
Vdut *model;

/* Verilator keeps a port in an integer or an array of them, which on this host lies like a Word. */
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

template <typename Port> void drive(Port &port, const Word &word) {
    static_assert(sizeof port <= sizeof word);
    memcpy(&port, word.data(), sizeof port);
}

template <typename Port> void sample(Word &word, const Port &port) {
    static_assert(sizeof port <= sizeof word);
    memcpy(word.data(), &port, sizeof port);
}

#ifdef TRACED
VerilatedVcdC *waveform;
#endif

void evaluate() {
    model->eval();
#ifdef TRACED
    static uint64_t time;
    if (waveform)
        waveform->dump(5 * time++);
#endif
}

} // namespace

const CoreShape core_shape = {CORE_SHAPE};

void core_power_up(uint32_t start) {
    delete model;
    if (!context) {
        context = new VerilatedContext;
        context->threads(1);
        context->traceEverOn(true);
    }
    context->randReset(start <= 2 ? start - 1 : 2);
    context->randSeed(start);
    model = new Vdut(context);
}

CoreOutputs core_cycle(const CoreInputs &inputs) {
    model->CLOCK = 0;
    model->RESET = inputs.reset == RESET_LEVEL;
    model->PDI_VALID = inputs.pdi_valid;
    drive(model->PDI_DATA, inputs.pdi_data);
    model->SDI_VALID = inputs.sdi_valid;
    drive(model->SDI_DATA, inputs.sdi_data);
    model->DO_READY = inputs.do_ready;
#ifdef FDI_DATA
    model->FDI_VALID = inputs.fdi_valid;
    drive(model->FDI_DATA, inputs.fdi_data);
    model->FDO_READY = inputs.fdo_ready;
#endif
#ifdef RDI_VALID
    model->RDI_VALID = inputs.rdi_valid;
#endif
#ifdef RDI_DATA
    memcpy(&model->RDI_DATA, inputs.rdi_data, sizeof model->RDI_DATA);
#endif
    evaluate();

    CoreOutputs outputs = {};
    outputs.pdi_ready = model->PDI_READY;
    outputs.sdi_ready = model->SDI_READY;
    outputs.do_valid = model->DO_VALID;
    sample(outputs.do_data, model->DO_DATA);
#ifdef DO_LAST
    outputs.do_last = model->DO_LAST;
#endif
#ifdef FDI_DATA
    outputs.fdi_ready = model->FDI_READY;
    outputs.fdo_valid = model->FDO_VALID;
    sample(outputs.fdo_data, model->FDO_DATA);
#endif
#ifdef RDI_READY
    outputs.rdi_ready = model->RDI_READY;
#endif

    model->CLOCK = 1;
    evaluate();
    outputs.finished = context->gotFinish();
    return outputs;
}

void core_record() {
#ifdef TRACED
    waveform = new VerilatedVcdC;
    model->trace(waveform, 99);
    waveform->open("waveform");
    atexit(core_flush);
#endif
}

void core_flush() {
#ifdef TRACED
    waveform->flush();
#endif
}
