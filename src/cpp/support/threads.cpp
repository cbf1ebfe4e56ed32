#include "support/threads.hpp"

#include <mutex>
#include <thread>
#include <vector>

namespace pyprobe {

void run_workers(std::size_t count, Control& control,
                 const std::function<void(std::size_t)>& work) {
    std::mutex mutex;
    std::exception_ptr first_error;
    const auto guarded = [&](const auto& action) {
        try {
            action();
        } catch (...) {
            const std::lock_guard lock(mutex);
            if (!first_error) first_error = std::current_exception();
            control.cancel();
        }
    };
    std::vector<std::thread> threads;
    guarded([&] {
        for (std::size_t worker = 1; worker < count; ++worker) {
            threads.emplace_back([&, worker] { guarded([&] { work(worker); }); });
        }
        work(0);
    });
    for (auto& thread : threads) thread.join();
    if (first_error) std::rethrow_exception(first_error);
}

}  // namespace pyprobe
