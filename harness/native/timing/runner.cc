/*
 * Times one implementation with Google Benchmark. A repetition is one round: a short sample of
 * calls between two gauges. Every round is reported; the harness decides which were quiet.
 *
 * The file "plan" holds, separated by white space:
 *     CORE QUIET_LIMIT WAIT_SECONDS POINT_SECONDS TOTAL_SECONDS
 *     FUNCTION MESSAGE_BYTES AD_BYTES BATCH ROUNDS        for each point; BATCH 0 is a single call
 * The file "rounds" gets these lines, so that what the implementation prints is never a result:
 *     method counter|calibrated
 *     point                                               as each point of the plan is begun
 *     round CYCLES NANOSECONDS PROBE_BEFORE PROBE_AFTER DRIFT
 *     problem TEXT                                        the point's rounds do not count
 *     end
 */
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>
#include <utility>

#include <benchmark/benchmark.h>

#include "stopwatch.h"
#include "workload.h"

namespace lwc {
namespace {

constexpr double kSampleSeconds = 20e-6;
/* A call this long needs no warming up, and is too likely to be preempted to ignore that. */
constexpr double kLongCallSeconds = 200e-6;
/* A call this long is slow in itself, not because caches were cold. */
constexpr double kSlowCallSeconds = 2e-3;

struct Settings {
    int core;
    double quiet_limit;   /* a round waits for the probe to fall to this value... */
    double wait_seconds;  /* ...but the whole process no longer than this */
    double point_seconds; /* a slow point gets fewer rounds */
    double total_seconds; /* no point is begun after this much processor time */
};

class RoundWriter : public benchmark::BenchmarkReporter {
  public:
    explicit RoundWriter(FILE *file) : file_(file) {}

    bool ReportContext(const Context &) override {
        return true;
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        for (const Run &run : runs) {
            if (run.run_type == Run::RT_Iteration) {
                const auto counter = [&](const char *name) { return run.counters.at(name).value; };
                std::fprintf(file_, "round %.7g %.7g %.5g %.5g %.3g\n", counter("cycles"),
                             run.GetAdjustedRealTime(), counter("probe_before"),
                             counter("probe_after"), counter("drift"));
            }
        }
    }

  private:
    FILE *file_;
};

class Runner {
  public:
    Runner(const Settings &settings, FILE *results)
        : settings_(settings), wait_left_(settings.wait_seconds), writer_(results) {
        std::fprintf(results, "method %s\n", watch_.has_counter() ? "counter" : "calibrated");
    }

    void time(Workload &workload, int most_rounds) {
        if (!std::exchange(has_called_, true)) {
            workload.repeat(1); /* a library may set itself up on first use */
        }
        const Sample sample = size_sample(workload);
        if (workload.problem()) {
            return;
        }
        const double affordable = settings_.point_seconds / (sample.calls * sample.call_seconds);
        const auto round = [&](benchmark::State &state) { run_round(state, workload, sample); };
        benchmark::RegisterBenchmark("call", round)
            ->UseManualTime()
            ->Unit(benchmark::kNanosecond)
            ->Iterations(1)
            ->Repetitions(static_cast<int>(std::clamp<double>(affordable, 1, most_rounds)));
        benchmark::RunSpecifiedBenchmarks(&writer_);
        benchmark::ClearRegisteredBenchmarks();
    }

  private:
    struct Sample {
        long calls;
        double call_seconds;
    };

    Sample size_sample(Workload &workload) const {
        for (long calls = 1;; calls *= 4) {
            const auto work = [&] { workload.repeat(calls); };
            double seconds = watch_.time_without_waits(work).seconds;
            if (seconds < kSlowCallSeconds) {
                seconds = std::min(seconds, watch_.time_without_waits(work).seconds);
            }
            if (seconds > kSampleSeconds / 4 || workload.problem()) {
                const double call_seconds = std::max(seconds / calls, 1e-9);
                return {std::lround(std::ceil(kSampleSeconds / call_seconds)), call_seconds};
            }
        }
    }

    void wait_for_quiet() {
        while (wait_left_ > 0) {
            Gauge gauge;
            const Lap lap = watch_.time([&] { gauge = watch_.gauge(); });
            if (gauge.probe <= settings_.quiet_limit) {
                return;
            }
            wait_left_ -= std::min(lap.seconds, kSampleSeconds); /* more is another's turn */
        }
    }

    void run_round(benchmark::State &state, Workload &workload, Sample sample) {
        const bool is_long = sample.call_seconds > kLongCallSeconds;
        const auto work = [&] { workload.repeat(sample.calls); };
        for (auto _ : state) {
            wait_for_quiet();
            if (!is_long) {
                workload.repeat(1);
            }
            const Gauge before = watch_.gauge();
            const Lap lap = is_long ? watch_.time_without_waits(work) : watch_.time(work);
            const Gauge after = watch_.gauge();

            const double scale = std::min(before.counts_per_cycle, after.counts_per_cycle);
            const double cycles = watch_.has_counter() ? lap.counts : lap.counts / scale;
            state.SetIterationTime(lap.seconds / sample.calls);
            state.counters["cycles"] = cycles / sample.calls;
            state.counters["probe_before"] = before.probe;
            state.counters["probe_after"] = after.probe;
            state.counters["drift"] =
                std::abs(before.counts_per_cycle - after.counts_per_cycle) / scale;
        }
    }

    const Settings settings_;
    const Stopwatch watch_;
    double wait_left_;
    bool has_called_ = false;
    RoundWriter writer_;
};

Function function_named(const char *name) {
    const auto is = [name](const char *other) { return !std::strcmp(name, other); };
    return is("decrypt") || is("verify") ? Function::backward
           : is("reject")                ? Function::reject
           : is("squeeze")               ? Function::squeeze
                                         : Function::forward;
}

bool pin_to(int core) {
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET(core, &cores);
    return sched_setaffinity(0, sizeof cores, &cores) == 0;
}

bool discard_printing() {
    const int sink = open("/dev/null", O_WRONLY);
    return sink >= 0 && dup2(sink, STDOUT_FILENO) >= 0 && dup2(sink, STDERR_FILENO) >= 0;
}

int run_plan() {
    Settings settings;
    FILE *plan = std::fopen("plan", "r"), *results = std::fopen("rounds", "w");
    if (!plan || !results ||
        std::fscanf(plan, "%d %lf %lf %lf %lf", &settings.core, &settings.quiet_limit,
                    &settings.wait_seconds, &settings.point_seconds,
                    &settings.total_seconds) != 5 ||
        !pin_to(settings.core) || !discard_printing()) {
        std::perror("cannot read the plan or pin the process");
        return 1;
    }

    Runner runner(settings, results);
    char function[16];
    size_t message_bytes, ad_bytes, batch;
    int rounds;
    while (thread_seconds() < settings.total_seconds &&
           std::fscanf(plan, "%15s %zu %zu %zu %d", function, &message_bytes, &ad_bytes, &batch,
                       &rounds) == 5) {
        std::fputs("point\n", results);
        std::fflush(results);
        Workload workload(function_named(function), message_bytes, ad_bytes, batch);
        runner.time(workload, rounds);
        if (workload.problem()) {
            std::fprintf(results, "problem %s\n", workload.problem());
        }
    }
    std::fputs("end\n", results);
    return std::fclose(results) != 0;
}

} // namespace
} // namespace lwc

int main(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    return lwc::run_plan();
}
