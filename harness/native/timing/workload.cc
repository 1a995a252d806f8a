#include "workload.h"

#include <algorithm>
#include <cstring>

#include "stopwatch.h"

#ifdef LWC_GUARDED
/* For code that breaks the calling convention; ../driver/guard.h describes these. */
extern "C" void lwc_guarded_call(), (*lwc_guard_function)();
#endif

namespace lwc {
namespace {

constexpr size_t kPage = 4096, kCacheLine = 64;
/* Code that strays a little outside its buffers is still measured. */
constexpr size_t kMargin = 4 * kCacheLine;
constexpr size_t kRingBytes = 12 << 10, kFewestTurns = 2, kMostTurns = 64;
/* Of an XOF's output, or of its input when the output varies. As in operations/xof.py. */
constexpr size_t kUsualXofBytes = 32;

size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

template <class Pointer> Pointer entry(Pointer function) {
#ifdef LWC_GUARDED
    lwc_guard_function = reinterpret_cast<void (*)()>(function);
    return reinterpret_cast<Pointer>(lwc_guarded_call);
#else
    return function;
#endif
}

/* Into as many of the first bytes as there are. */
void stamp(unsigned char *bytes, size_t count, uint64_t value) {
    if (count >= sizeof value) {
        std::memcpy(bytes, &value, sizeof value);
    } else if (count) {
        *bytes = static_cast<unsigned char>(value >> 56);
    }
}

size_t output_bytes_for(Function function, size_t message_bytes) {
    switch (lwc_binding.operation) {
    case lwc_is_aead:
        return message_bytes + lwc_binding.sizes.expansion;
    case lwc_is_xof:
    case lwc_is_cxof:
        return function == Function::squeeze ? message_bytes : kUsualXofBytes;
    default:
        return lwc_binding.sizes.digest;
    }
}

bool is_aead() {
    return lwc_binding.operation == lwc_is_aead;
}

bool has_key() {
    return is_aead() || lwc_binding.operation == lwc_is_auth;
}

bool goes_back(Function function) {
    return function == Function::backward || function == Function::reject;
}

} // namespace

template <lwc_operation kOperation> inline int Workload::forward(Message &m) {
    const lwc_any_function function = entry(lwc_binding.forward);
    if constexpr (kOperation == lwc_is_aead) {
        return lwc_encrypt(function)(m.sealed, &m.sealed_bytes, m.plain, message_bytes_, m.ad,
                                     ad_bytes_, m.nsec, m.nonce, m.key);
    } else if constexpr (kOperation == lwc_is_hash) {
        return lwc_hash(function)(m.sealed, m.plain, message_bytes_);
    } else if constexpr (kOperation == lwc_is_xof) {
        return lwc_xof(function)(m.sealed, output_bytes_, m.plain, message_bytes_);
    } else if constexpr (kOperation == lwc_is_cxof) {
        return lwc_cxof(function)(m.sealed, output_bytes_, m.plain, message_bytes_, m.ad,
                                  ad_bytes_);
    } else {
        return lwc_auth(function)(m.sealed, m.plain, message_bytes_, m.key);
    }
}

template <lwc_operation kOperation> inline int Workload::backward(Message &m) {
    const lwc_any_function function = entry(lwc_binding.backward);
    if constexpr (kOperation == lwc_is_aead) {
        return lwc_decrypt(function)(m.opened, &m.opened_bytes, m.opened_nsec, m.sealed,
                                     m.sealed_bytes, m.ad, ad_bytes_, m.nonce, m.key);
    } else {
        return lwc_auth(function)(m.sealed, m.plain, message_bytes_, m.key);
    }
}

Workload::Workload(Function function, size_t message_bytes, size_t ad_bytes, size_t batch)
    : function_(function),
      message_bytes_(function == Function::squeeze ? kUsualXofBytes : message_bytes),
      ad_bytes_(ad_bytes), output_bytes_(output_bytes_for(function, message_bytes)), batch_(batch),
      width_(std::max<size_t>(batch, 1)) {
    lay_out();
    for (size_t i = 0; goes_back(function) && i < messages_.size(); i++) {
        Message &message = messages_[i];
        message.sealed_bytes = output_bytes_;
        const int code = is_aead() ? forward<lwc_is_aead>(message) : forward<lwc_is_auth>(message);
        cannot_seal_ |= code != 0 || message.sealed_bytes > output_bytes_;
    }
    for (size_t i = 0; function == Function::reject && !cannot_seal_ && i < turns_; i++) {
        forge(messages_[i]);
    }
    if (batch) {
        list_items();
    }
}

void Workload::lay_out() {
    const lwc_sizes &sizes = lwc_binding.sizes;
    const struct {
        unsigned char *Message::*start;
        size_t bytes;
        bool differs; /* from turn to turn */
    } buffers[] = {{&Message::key, sizes.key, true},
                   {&Message::nonce, sizes.nonce, true},
                   {&Message::nsec, sizes.nsec, false},
                   {&Message::opened_nsec, sizes.nsec, false},
                   {&Message::ad, ad_bytes_, false},
                   {&Message::plain, message_bytes_, !has_key()},
                   {&Message::sealed, output_bytes_, goes_back(function_)},
                   {&Message::opened, output_bytes_, false}};

    size_t stride = 0, turn_bytes = 0;
    for (const auto &buffer : buffers) {
        stride += round_up(buffer.bytes, kCacheLine) + kMargin;
        turn_bytes += buffer.differs ? width_ * round_up(buffer.bytes, kCacheLine) : 0;
    }
    for (turns_ = kMostTurns; turns_ > kFewestTurns && turns_ * turn_bytes > kRingBytes;) {
        turns_ /= 2;
    }
    messages_.resize(turns_ * width_);
    /* An odd number of lines spreads the messages over all sets of the cache. */
    stride |= kCacheLine;
    arena_.resize(kPage + kMargin + stride * messages_.size());
    uint32_t noise = 1;
    for (unsigned char &byte : arena_) {
        noise = noise * 1664525 + 1013904223;
        byte = noise >> 24;
    }
    /* The same place within a page in every process, since speed can depend on it. */
    const uintptr_t address = reinterpret_cast<uintptr_t>(arena_.data());
    unsigned char *first = arena_.data() + (round_up(address, kPage) - address) + kMargin;
    for (size_t i = 0; i < messages_.size(); i++) {
        size_t offset = 0;
        for (const auto &buffer : buffers) {
            messages_[i].*buffer.start =
                first + (buffer.differs ? i : i % width_) * stride + offset;
            offset += round_up(buffer.bytes, kCacheLine) + kMargin;
        }
    }
}

void Workload::list_items() {
    for (const Message &m : messages_) {
        if (!is_aead()) {
            hash_items_.push_back({m.sealed, m.plain, message_bytes_});
        } else if (function_ == Function::forward) {
            aead_items_.push_back(
                {m.sealed, 0, m.plain, message_bytes_, m.ad, ad_bytes_, m.nsec, m.nonce, m.key, 0});
        } else {
            aead_items_.push_back({m.opened, 0, m.sealed, m.sealed_bytes, m.ad, ad_bytes_,
                                   m.opened_nsec, m.nonce, m.key, 0});
        }
    }
}

/* Changes the last byte. A short tag accepts a forgery by chance, so it may take a few tries. */
void Workload::forge(Message &message) {
    for (int bit = 0; bit < 8 && message.sealed_bytes > 0; bit++) {
        message.sealed[message.sealed_bytes - 1] ^= 1 << bit;
        if (!is_aead() || lwc_binding.sizes.expansion >= 8 || backward<lwc_is_aead>(message) != 0) {
            return;
        }
    }
}

/* Where any inputs will do, a turn never comes round unchanged. */
inline void Workload::renew(Message &message) {
    const uint64_t value = calls_ * 0x9E3779B97F4A7C15;
    if (!has_key()) {
        stamp(message.plain, message_bytes_, value);
    } else {
        stamp(message.key, lwc_binding.sizes.key, value);
        stamp(message.nonce, lwc_binding.sizes.nonce, ~value);
    }
}

/* `call` takes the index of a turn's first message. That is renewed after its call, so that the
 * stores are long done when it is next read. */
template <class Call> long Workload::count_nonzero(long calls, Call call) {
    const bool is_renewed = !goes_back(function_);
    long nonzero = 0;
    for (long i = 0; i < calls; i++) {
        const size_t first = (calls_++ & (turns_ - 1)) * width_;
        nonzero += call(first) != 0;
        if (is_renewed) {
            renew(messages_[first]);
        }
        fence();
    }
    return nonzero;
}

template <lwc_operation kOperation> void Workload::repeat_singly(long calls) {
    if (!goes_back(function_)) {
        unexpected_ +=
            count_nonzero(calls, [&](size_t i) { return forward<kOperation>(messages_[i]); });
        return;
    }
    const long refused =
        count_nonzero(calls, [&](size_t i) { return backward<kOperation>(messages_[i]); });
    unexpected_ += function_ == Function::reject ? calls - refused : refused;
}

void Workload::repeat(long calls) {
    const auto &batched = lwc_batch_binding;
    if (cannot_seal_) {
        return;
    }
    if (batch_ && !is_aead()) {
        unexpected_ += count_nonzero(
            calls, [&](size_t i) { return entry(batched.hash)(&hash_items_[i], batch_); });
        return;
    }
    if (batch_) {
        const auto call = function_ == Function::forward ? batched.encrypt : batched.decrypt;
        unexpected_ +=
            count_nonzero(calls, [&](size_t i) { return entry(call)(&aead_items_[i], batch_); });
        return;
    }
    switch (lwc_binding.operation) {
    case lwc_is_aead:
        return repeat_singly<lwc_is_aead>(calls);
    case lwc_is_hash:
        return repeat_singly<lwc_is_hash>(calls);
    case lwc_is_xof:
        return repeat_singly<lwc_is_xof>(calls);
    case lwc_is_cxof:
        return repeat_singly<lwc_is_cxof>(calls);
    case lwc_is_auth:
        return repeat_singly<lwc_is_auth>(calls);
    }
}

const char *Workload::problem() const {
    if (cannot_seal_) {
        return is_aead() ? "encryption failed" : "the call returned an error";
    }
    if (unexpected_ && function_ == Function::backward) {
        return is_aead() ? "a valid ciphertext was refused" : "a valid tag was refused";
    }
    if (unexpected_) {
        return function_ == Function::reject ? "a forgery was accepted"
                                             : "the call returned an error";
    }
    const bool decrypts = is_aead() && function_ == Function::backward;
    const size_t last = (calls_ - 1) % turns_ * width_;
    for (size_t i = last; decrypts && calls_ && i < last + width_; i++) {
        const Message &m = messages_[i];
        const unsigned long long length = batch_ ? aead_items_[i].outlen : m.opened_bytes;
        if (length != message_bytes_ || std::memcmp(m.opened, m.plain, message_bytes_) != 0) {
            return "decryption gave another message";
        }
    }
    return nullptr;
}

} // namespace lwc
