// Counts deals in O(n^2) operations on long numbers, from any position.
//
// Take n pairs with k known singles, and a game in which a moves open two new pairs. It has
// N = n + a steps, if a mismatch and the match that it reveals are one step. Of these, N - m are
// lucky matches of two new cards, which may come anywhere, and it has d = m - 2a - k mismatches.
// With y = e^t - 1 and g the integral of y^2, the other m steps can go in
//
//     F(m, a) = m! [t^m] y^k g^a / a!
//
// ways. So C(N, m) F(m, a) deals have this d and a. Let E and H be F with k - 1 and k + 1 for k.
// As y' = y + 1 and y^2 = 2(g + y - t), the three are closed under a linear recurrence. The rows
// below hold them by d with the binomial folded in, which leaves word factors and exact divisions:
//
//     f[d] = C(N, m) F(m, a)     h[d] = C(N, m) H(m, a)     e[d] = C(N - 1, m - 1) E(m - 1, a)
#include "memory/deals.hpp"

#include <atomic>
#include <cmath>
#include <thread>

#include "support/threads.hpp"

namespace pyprobe::memory {
namespace {

// With fewer unseen pairs for each thread, they would mostly wait for each other.
constexpr std::size_t kPairsPerThread = 400;
// How many numbers a row finishes before it tells the row that follows it.
constexpr std::size_t kStride = 16;

// No number passes the count of deals with one more known single, (2u + k + 1)! / (2^u u!).
std::size_t width_for(std::size_t unseen, std::size_t known) {
    double bits = 1 - static_cast<double>(unseen);
    for (std::size_t i = unseen + 1; i <= 2 * unseen + known + 1; ++i) {
        bits += std::log2(static_cast<double>(i));
    }
    return static_cast<std::size_t>(bits / 64) + 3;
}

class Recurrence {
  public:
    Recurrence(std::size_t pairs, std::size_t known, Control& control)
        : u_(pairs - known),
          k_(known),
          control_(control),
          width_(width_for(u_, k_)),
          zero_(1, width_),
          e_(k_ > 0 ? u_ + 2 : 0, width_),
          f_(u_ + 2, width_),
          h_(u_ + 2, width_),
          deals_(u_ + 1, width_),
          finished_(u_ / 2 + 1) {}

    NumberRow run(std::size_t threads) {
        seed();
        std::atomic<std::size_t> next_row{0};
        const std::size_t workers = std::clamp<std::size_t>(u_ / kPairsPerThread, 1, threads);
        run_workers(workers, control_, [&](std::size_t) {
            for (std::size_t a = next_row++; a < finished_.size(); a = next_row++) fill_row(a);
        });
        return std::move(deals_);
    }

  private:
    // For a = 0, E counts surjections onto k - 1 things; build it up one thing at a time.
    void seed() {
        (k_ > 0 ? e_ : f_).set_to_one(0);
        for (std::size_t j = 1; j < k_; ++j) {
            for (std::size_t d = 0; d <= u_; ++d) {
                combine(e_[d], d + j, Plus{j * (u_ + j), e_[d]},
                        Plus{j * (u_ - d + 1), d > 0 ? e_[d - 1] : zero_[0]});
            }
            control_.check();
            control_.advance(share_of(u_ + 1) / kSeedSpeed);
        }
    }

    // Row a overwrites row a - 1 in place, so it can start once that one is two numbers ahead.
    void fill_row(std::size_t a) {
        const std::size_t end = u_ - a + 1;
        for (std::size_t start = a; start < end; start += kStride) {
            const std::size_t stop = std::min(start + kStride, end);
            control_.check();
            while (a > 0 && finished_[a - 1].load(std::memory_order_acquire) <= stop) {
                control_.check();
                std::this_thread::yield();
            }
            for (std::size_t d = start; d < stop; ++d) {
                step(a, d);
                add(deals_[d], f_[d]);
            }
            finished_[a].store(stop, std::memory_order_release);
        }
        control_.advance(share_of(end - a));
    }

    // Places below d hold row a already; d and above still hold row a - 1.
    void step(Word a, Word d) {
        const Word k = k_;
        const Word steps = u_ + k + a;
        const Word m = d + 2 * a + k;
        const Word r = steps - m + 1;
        const Number f_before = d > a ? f_[d - 1] : zero_[0];
        const Number h_before = d > a ? h_[d - 1] : zero_[0];
        Number& f = f_[d];
        Number& h = h_[d];
        if (k > 0) {
            Number& e = e_[d];
            if (a > 0) {
                combine(e, 2 * a, Plus{2 * (steps - 1), e_[d + 1]}, Plus{1, h_[d + 1]},
                        Minus{2, f_[d + 1]});
            }
            combine(f, m, Plus{(k + 2 * a) * r, f_before}, Plus{2 * steps, h_[d + 1]},
                    Plus{k * steps, e}, Minus{2 * steps * r, f});
            combine(h, m, Plus{(k + 2 * a + 1) * r, h_before}, Plus{2 * m, f},
                    Minus{(k - 1) * r, f_before}, Minus{2 * k * steps, e}, Minus{2 * steps * r, h});
        } else if (m > 0) {
            combine(f, m, Plus{2 * a * r, f_before}, Plus{2 * steps, h_[d + 1]},
                    Minus{2 * steps * r, f});
            combine(h, m, Plus{(2 * a + 1) * r, h_before}, Plus{2 * m, f}, Plus{r, f_before},
                    Minus{2 * steps * r, h});
        }
    }

    double share_of(std::size_t count) const {
        const auto length = static_cast<double>(u_ + 1);
        return static_cast<double>(count) /
               (length * (length / 4 + static_cast<double>(k_) / kSeedSpeed));
    }

    // A step of the seed is about this much quicker than a step of a row.
    static constexpr double kSeedSpeed = 5;

    std::size_t u_;
    std::size_t k_;
    Control& control_;
    std::size_t width_;
    NumberRow zero_;
    NumberRow e_;
    NumberRow f_;
    NumberRow h_;
    NumberRow deals_;
    std::vector<std::atomic<std::size_t>> finished_;  // By row: the first d still to do.
};

}  // namespace

NumberRow count_deals(std::size_t pairs, std::size_t known, std::size_t threads, Control& control) {
    return Recurrence(pairs, known, control).run(threads);
}

}  // namespace pyprobe::memory
