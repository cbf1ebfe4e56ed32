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
// As y' = y + 1 and y^2 = 2(g + y - t), the three are closed under a linear recurrence with small
// factors. It runs modulo many primes, on rows that hold, for one a and by d:
//
//     f[d] = F(m, a)     h[d] = H(m, a)     e[d] = E(m - 1, a)     c[d] = C(N, m)
#include "memory/deals.hpp"

#include <atomic>
#include <cmath>

#include "memory/remainders.hpp"
#include "support/dispatch.hpp"
#include "support/threads.hpp"

namespace pyprobe::memory {
namespace {

// With fewer unseen pairs for each thread, starting one costs more than it saves.
constexpr std::size_t kPairsPerThread = 150;
// Of the time, as measured at 4,000 pairs. The rest goes into rebuilding the numbers.
constexpr double kRecurrenceShare = 0.75;

// The binomials double in each row, so three rows add up to 7 products: under 2^53.
constexpr std::size_t kRowsUnreduced = 3;

// Whole rows outgrow the second-level cache, so a band of rows goes along them a tile at a time.
// A tile's places then take 28 kB. A place needs the row before it up to two places further on.
constexpr std::size_t kBandRows = 12;
constexpr std::size_t kTilePlaces = 32;
constexpr std::size_t kLag = 2;

// The numbers that are rebuilt together, and so read the cofactors from memory only once.
constexpr std::size_t kNumbersAtOnce = 16;

// The count of all deals is (2u + k)! / (2^u u!).
double bits_for(std::size_t unseen, std::size_t known) {
    double bits = 1 - static_cast<double>(unseen);
    for (std::size_t i = unseen + 1; i <= (2 * unseen) + known; ++i) {
        bits += std::log2(static_cast<double>(i));
    }
    return bits;
}

// The deals by their mismatches, modulo one block of primes.
class Recurrence {
  public:
    Recurrence(std::size_t unseen, std::size_t known, const Moduli& moduli)
        : moduli_(moduli),
          u_(unseen),
          k_(known),
          e_(k_ > 0 ? u_ + 2 : 0),
          f_(u_ + 2),
          h_(u_ + 2),
          c_(u_ + 3),
          deals_(u_ + 1),
          reciprocals_(k_ > 0 ? u_ + 1 : 0) {}

    std::vector<Residues> run(Control& control) {
        seed_binomials();
        if (k_ > 0) seed_surjections(control);
        for (std::size_t a = 0; 2 * a <= u_; a += kBandRows) {
            fill_band(a, std::min(kBandRows, (u_ / 2) + 1 - a));
            control.check();
        }
        reduce_sums({0, u_ + 1});
        return std::move(deals_);
    }

  private:
    struct Places {
        std::size_t first;
        std::size_t end;
    };

    void fill_band(std::size_t top, std::size_t rows) {
        const std::size_t last = u_ - top + (kLag * rows) + kRowsUnreduced;
        for (std::size_t start = 0; start <= last; start += kTilePlaces) {
            for (std::size_t a = top; a < top + rows; ++a) {
                const auto lagging = [lag = kLag * (a - top)](std::size_t d) {
                    return d - std::min(d, lag);
                };
                const auto of_row = [&](std::size_t row) {
                    return Places{std::max(row, lagging(start)),
                                  std::min(u_ + 1 - row, lagging(start + kTilePlaces))};
                };
                if (a > 0 && k_ > 0) next_e(a, of_row(a));
                k_ > 0 ? fill_row<true>(a, of_row(a)) : fill_row<false>(a, of_row(a));
                if ((a + 1) % kRowsUnreduced == 0) reduce_sums(of_row(a + 1 - kRowsUnreduced));
            }
        }
    }

    void seed_binomials() {
        const std::size_t steps = u_ + k_;
        Residues factorial = Residues::all(1);
        for (std::size_t i = 2; i <= steps; ++i) factorial = moduli_.times(factorial, i);
        std::vector<Residues> inverses(steps + 1, moduli_.inverse(factorial));
        for (std::size_t i = steps; i > 0; --i) inverses[i - 1] = moduli_.times(inverses[i], i);
        for (std::size_t d = 0; d <= u_; ++d) {
            c_[d] = moduli_.product(factorial, moduli_.product(inverses[d + k_], inverses[u_ - d]));
        }
        Residues below = Residues::all(1);
        for (std::size_t i = 1; i < reciprocals_.size(); ++i) {
            reciprocals_[i] = moduli_.product(below, inverses[i]);
            below = moduli_.times(below, i);
        }
    }

    // For a = 0, E counts surjections onto k - 1 things; build it up one thing at a time.
    void seed_surjections(Control& control) {
        const Moduli moduli = moduli_;
        e_[0] = Residues::all(1);
        for (std::size_t j = 1; j < k_; ++j) {
            const auto things = static_cast<double>(j);
            Residues before;
            for (std::size_t d = 0; d <= u_; ++d) {
                PYPROBE_LANES
                for (std::size_t i = 0; i < kLanes; ++i) {
                    before[i] = e_[d][i] = moduli.reduced(i, things * (before[i] + e_[d][i]));
                }
            }
            control.check();
        }
    }

    // This and fill_row overwrite row a - 1 in place.
    void next_e(std::size_t a, Places places) {
        const Moduli moduli = moduli_;
        const Residues over_2a = reciprocals_[2 * a];
        for (std::size_t d = places.first; d < places.end; ++d) {
            const double back = twice_m_less_one(a, d);
            const Residues multiple = moduli.reduced([&](std::size_t i) {
                return (back * e_[d + 1][i]) + h_[d + 1][i] - (2 * f_[d + 1][i]);
            });
            PYPROBE_LANES
            for (std::size_t i = 0; i < kLanes; ++i) {
                e_[d][i] = moduli.reduced(i, multiple[i] * over_2a[i]);
            }
        }
    }

    template <bool kHasKnown>
    void fill_row(std::size_t a, Places places) {
        if (places.first >= places.end) return;
        const Moduli moduli = moduli_;  // A copy stays in registers, as no store can change it.
        const auto k = static_cast<double>(k_);
        const auto open = static_cast<double>(k_ + (2 * a));
        static constexpr Residues kZero;
        std::size_t d = places.first;
        const Residues* f_before = d > a ? &f_[d - 1] : &kZero;
        const Residues* h_before = d > a ? &h_[d - 1] : &kZero;
        if (d == 0 && !kHasKnown) f_before = &(f_[0] = deals_[d++] = Residues::all(1));
        for (; d < places.end; ++d) {
            const double back = twice_m_less_one(a, d);
            PYPROBE_LANES
            for (std::size_t i = 0; i < kLanes; ++i) {
                const double before = (*f_before)[i];
                double f_rest = (2 * h_[d + 1][i]) - (back * f_[d][i]);
                double h_rest = before - (back * h_[d][i]);
                if constexpr (kHasKnown) {
                    f_rest += k * e_[d][i];
                    h_rest -= k * (before + (2 * e_[d][i]));
                }
                const double f = f_[d][i] = moduli.reduced(i, (open * before) + f_rest);
                h_[d][i] = moduli.reduced(i, ((open + 1) * (*h_before)[i]) + ((2 * f) + h_rest));
                deals_[d][i] += c_[d][i] * f;
                c_[d][i] = c_[d + 1][i] + c_[d + 2][i];  // For the next row.
            }
            f_before = &f_[d];
            h_before = &h_[d];
        }
    }

    void reduce_sums(Places places) {
        const Moduli moduli = moduli_;
        for (std::size_t d = places.first; d < places.end; ++d) {
            PYPROBE_LANES
            for (std::size_t i = 0; i < kLanes; ++i) {
                deals_[d][i] = moduli.reduced(i, deals_[d][i]);
                c_[d][i] = moduli.reduced(i, c_[d][i]);
            }
        }
    }

    double twice_m_less_one(std::size_t a, std::size_t d) const {
        return static_cast<double>(2 * static_cast<std::int64_t>(d + (2 * a) + k_ - 1));
    }

    Moduli moduli_;
    std::size_t u_;
    std::size_t k_;
    std::vector<Residues> e_;
    std::vector<Residues> f_;
    std::vector<Residues> h_;
    std::vector<Residues> c_;
    std::vector<Residues> deals_;
    std::vector<Residues> reciprocals_;
};

template <typename Job>
void for_each_index(std::size_t count, std::size_t workers, double share, Control& control,
                    const Job& job) {
    std::atomic<std::size_t> next{0};
    run_workers(workers, control, [&](std::size_t) {
        for (std::size_t index = next++; index < count; index = next++) {
            job(index);
            control.check();
            control.advance(share / static_cast<double>(count));
        }
    });
}

}  // namespace

NumberRow count_deals(std::size_t pairs, std::size_t known, std::size_t threads, Simd simd,
                      Control& control) {
    const std::size_t unseen = pairs - known;
    const std::size_t workers = std::clamp<std::size_t>(unseen / kPairsPerThread, 1, threads);
    const Remainders remainders(bits_for(unseen, known));
    const std::size_t primes = remainders.blocks() * kLanes;
    std::vector<std::int32_t> shares((unseen + 1) * primes);
    for_each_index(remainders.blocks(), workers, kRecurrenceShare, control, [&](std::size_t block) {
        const Moduli moduli = remainders.moduli(block);
        const Residues factors = remainders.share_factors(block);
        with_widest_vectors(simd, [&](auto) {
            const std::vector<Residues> deals = Recurrence(unseen, known, moduli).run(control);
            for (std::size_t d = 0; d <= unseen; ++d) {
                const Residues share = moduli.product(deals[d], factors);
                for (std::size_t i = 0; i < kLanes; ++i) {
                    shares[(d * primes) + (block * kLanes) + i] =
                        static_cast<std::int32_t>(share[i]);
                }
            }
        });
    });
    NumberRow deals(unseen + 1, remainders.width());
    const std::size_t batches = (unseen / kNumbersAtOnce) + 1;
    for_each_index(batches, workers, 1 - kRecurrenceShare, control, [&](std::size_t batch) {
        const std::size_t first = batch * kNumbersAtOnce;
        const std::size_t count = std::min(kNumbersAtOnce, unseen + 1 - first);
        remainders.rebuild(std::span(shares).subspan(first * primes, count * primes),
                           {&deals[first], count});
    });
    return deals;
}

}  // namespace pyprobe::memory
