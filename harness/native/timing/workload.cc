#include "workload.h"

#include <algorithm>
#include <cstring>

#include "binding.h"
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

} // namespace

Workload::Workload(Function function, size_t message_bytes, size_t ad_bytes, size_t batch)
    : function_(function), message_bytes_(message_bytes), ad_bytes_(ad_bytes), batch_(batch),
      width_(std::max<size_t>(batch, 1)) {
    const lwc_sizes &sizes = lwc_binding.sizes;
    const size_t output_bytes =
        function == Function::hash ? sizes.digest : message_bytes + sizes.expansion;
    lay_out(output_bytes);

    if (function == Function::decrypt || function == Function::reject) {
        for (Message &message : messages_) {
            cannot_encrypt_ |= encrypt(message) != 0 || message.sealed_bytes > output_bytes;
        }
    }
    for (size_t i = 0; function == Function::reject && !cannot_encrypt_ && i < turns_; i++) {
        forge(messages_[i]);
    }
    if (batch) {
        list_items();
    }
}

void Workload::lay_out(size_t output_bytes) {
    const lwc_sizes &sizes = lwc_binding.sizes;
    const bool is_hash = function_ == Function::hash, is_forward = function_ == Function::encrypt;
    const struct {
        unsigned char *Message::*start;
        size_t bytes;
        bool differs; /* from turn to turn */
    } buffers[] = {{&Message::key, sizes.key, true},
                   {&Message::nonce, sizes.nonce, true},
                   {&Message::nsec, sizes.nsec, false},
                   {&Message::opened_nsec, sizes.nsec, false},
                   {&Message::ad, ad_bytes_, false},
                   {&Message::plain, message_bytes_, is_hash},
                   {&Message::sealed, output_bytes, !is_hash && !is_forward},
                   {&Message::opened, output_bytes, false}};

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
        if (function_ == Function::hash) {
            hash_items_.push_back({m.sealed, m.plain, message_bytes_});
        } else if (function_ == Function::encrypt) {
            aead_items_.push_back(
                {m.sealed, 0, m.plain, message_bytes_, m.ad, ad_bytes_, m.nsec, m.nonce, m.key, 0});
        } else {
            aead_items_.push_back({m.opened, 0, m.sealed, m.sealed_bytes, m.ad, ad_bytes_,
                                   m.opened_nsec, m.nonce, m.key, 0});
        }
    }
}

inline int Workload::encrypt(Message &m) {
    return entry(lwc_binding.encrypt)(m.sealed, &m.sealed_bytes, m.plain, message_bytes_, m.ad,
                                      ad_bytes_, m.nsec, m.nonce, m.key);
}

inline int Workload::decrypt(Message &m) {
    return entry(lwc_binding.decrypt)(m.opened, &m.opened_bytes, m.opened_nsec, m.sealed,
                                      m.sealed_bytes, m.ad, ad_bytes_, m.nonce, m.key);
}

/* Changes the last byte. A short tag accepts a forgery by chance, so it may take a few tries. */
void Workload::forge(Message &message) {
    for (int bit = 0; bit < 8 && message.sealed_bytes > 0; bit++) {
        message.sealed[message.sealed_bytes - 1] ^= 1 << bit;
        if (lwc_binding.sizes.expansion >= 8 || decrypt(message) != 0) {
            return;
        }
    }
}

/* Where any inputs will do, a turn never comes round unchanged. */
inline void Workload::renew(Message &message) {
    const uint64_t value = calls_ * 0x9E3779B97F4A7C15;
    if (function_ == Function::hash) {
        stamp(message.plain, message_bytes_, value);
    } else {
        stamp(message.key, lwc_binding.sizes.key, value);
        stamp(message.nonce, lwc_binding.sizes.nonce, ~value);
    }
}

/* `call` takes the index of a turn's first message. That is renewed after its call, so that the
 * stores are long done when it is next read. */
template <class Call> long Workload::count_nonzero(long calls, Call call) {
    const bool is_renewed = function_ == Function::encrypt || function_ == Function::hash;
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

void Workload::repeat(long calls) {
    const auto &batched = lwc_batch_binding;
    if (cannot_encrypt_) {
        return;
    }
    if (batch_ && function_ == Function::hash) {
        unexpected_ += count_nonzero(
            calls, [&](size_t i) { return entry(batched.hash)(&hash_items_[i], batch_); });
    } else if (batch_) {
        const auto call = function_ == Function::encrypt ? batched.encrypt : batched.decrypt;
        unexpected_ +=
            count_nonzero(calls, [&](size_t i) { return entry(call)(&aead_items_[i], batch_); });
    } else if (function_ == Function::hash) {
        unexpected_ += count_nonzero(calls, [&](size_t i) {
            return entry(lwc_binding.hash)(messages_[i].sealed, messages_[i].plain, message_bytes_);
        });
    } else if (function_ == Function::encrypt) {
        unexpected_ += count_nonzero(calls, [&](size_t i) { return encrypt(messages_[i]); });
    } else {
        const long refused = count_nonzero(calls, [&](size_t i) { return decrypt(messages_[i]); });
        unexpected_ += function_ == Function::reject ? calls - refused : refused;
    }
}

const char *Workload::problem() const {
    if (cannot_encrypt_) {
        return "encryption failed";
    }
    if (unexpected_) {
        return function_ == Function::decrypt  ? "a valid ciphertext was refused"
               : function_ == Function::reject ? "a forgery was accepted"
                                               : "the call returned an error";
    }
    const size_t last = (calls_ - 1) % turns_ * width_;
    for (size_t i = last; function_ == Function::decrypt && calls_ && i < last + width_; i++) {
        const Message &m = messages_[i];
        const unsigned long long length = batch_ ? aead_items_[i].outlen : m.opened_bytes;
        if (length != message_bytes_ || std::memcmp(m.opened, m.plain, message_bytes_) != 0) {
            return "decryption gave another message";
        }
    }
    return nullptr;
}

} // namespace lwc
