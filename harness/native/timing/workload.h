/* Calls of the implementation at one point, with their buffers, ready to be repeated.
 *
 * No call has the key and nonce of the one before, nor a hash its input, so that nothing is gained
 * by remembering. They take turns from a ring, which is small enough to stay in the first cache. */
#ifndef LWC_WORKLOAD_H
#define LWC_WORKLOAD_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "../batch/batch_binding.h"
#include "binding.h"

namespace lwc {

/* To squeeze, an XOF is asked for `message_bytes` of output. */
enum class Function { forward, backward, reject, squeeze };

class Workload {
  public:
    /* With a batch of 0 it calls the ordinary function. A batch is never rejected. */
    Workload(Function function, size_t message_bytes, size_t ad_bytes, size_t batch);
    Workload(const Workload &) = delete;

    /* Makes the call this many times, each fenced off from the next. */
    void repeat(long calls);

    /* Null while every call has ended as its function must; else what went wrong. */
    const char *problem() const;

  private:
    /* The buffers of one message. Turns share those that need not differ. */
    struct Message {
        unsigned char *key, *nonce, *nsec, *opened_nsec, *ad, *plain, *sealed, *opened;
        unsigned long long sealed_bytes, opened_bytes;
    };

    void lay_out();
    void list_items();
    void forge(Message &message);
    void renew(Message &message);
    template <class Call> long count_nonzero(long calls, Call call);
    template <lwc_operation kOperation> void repeat_singly(long calls);
    template <lwc_operation kOperation> int forward(Message &message);
    template <lwc_operation kOperation> int backward(Message &message);

    const Function function_;
    const size_t message_bytes_, ad_bytes_, output_bytes_, batch_;
    const size_t width_; /* messages in a turn */
    size_t turns_ = 0;   /* a power of two */
    uint64_t calls_ = 0; /* so far */
    std::vector<unsigned char> arena_;
    std::vector<Message> messages_; /* turn after turn */
    std::vector<crypto_aead_item> aead_items_;
    std::vector<crypto_hash_item> hash_items_;
    bool cannot_seal_ = false;
    long unexpected_ = 0; /* calls that returned the wrong status */
};

} // namespace lwc

#endif
