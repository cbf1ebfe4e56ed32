#include "slots/simulation/block_player.hpp"

#include "slots/screen/avx512.hpp"
#include "slots/simulation/simulate.hpp"

namespace pyprobe::slots::simulation {

namespace {

// Over 99% of the wins of the example games are below this many units, and the places that are
// in use stay in the first-level cache.
constexpr Word kMostSmallCredits = 1 << 12;
// For all variants together: 1 MB.
constexpr Word kMostSmallWins = 1 << 15;
// Spins in a row count in different places, so that one loss need not wait for the last.
constexpr std::size_t kCopies = 4;

// From a paid spin's credits to its win, if no event happens.
Word scale_of(const Variant& variant, const RoundTables& tables) {
    return capped_product(capped_product(variant.win_scale, variant.scale), tables.plain_factor);
}

#if PYPROBE_HAS_AVX2
// Lists the credits of a full batch's small wins without awards, and returns their number. Gives a
// bit for each spin that wins anything else.
PYPROBE_AVX512 std::size_t list_small_wins(const PerSpin<Prize>& prizes, Word small,
                                           std::uint32_t* credits, std::uint16_t* others) {
    const __m512i limits =
        _mm512_mask_set1_epi64(_mm512_set1_epi64(1), 0x55, static_cast<long long>(small));
    const __m512i lowest =
        _mm512_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28, 0, 4, 8, 12, 16, 20, 24, 28);
    std::size_t listed = 0;
    for (std::size_t first = 0; first < prizes.size(); first += 16) {
        const auto four = [&](std::size_t part)
                              PYPROBE_AVX512 { return avx512::load(&prizes[first + 4 * part]); };
        const __m512i all =
            _mm512_mask_blend_epi32(0xff00, _mm512_permutex2var_epi32(four(0), lowest, four(1)),
                                    _mm512_permutex2var_epi32(four(2), lowest, four(3)));
        Word large = 0;
        // The bits of all four together are below a limit only if each one is.
        if (_mm512_cmpge_epu64_mask(four(0) | four(1) | four(2) | four(3), limits) != 0) {
            for (std::size_t part = 0; part < 4; ++part) {
                large |= Word{_mm512_cmpge_epu64_mask(four(part), limits)} << 8 * part;
            }
            large = _pext_u64(large | large >> 1, 0x55555555);
        }
        *others++ = static_cast<std::uint16_t>(large);
        const __mmask16 wins =
            _mm512_mask_test_epi32_mask(static_cast<__mmask16>(~large), all, all);
        avx512::store(credits + listed, _mm512_mask_compress_epi32(all, wins, all));
        listed += count(wins);
    }
    return listed;
}
#endif

}  // namespace

BlockPlayer::BlockPlayer(const RoundTables& tables, const std::deque<ReelSet>& reel_sets,
                         const Control& control)
    : tables_(tables), player_(tables, reel_sets, control), uncounted_(tables, kMostSmallCredits) {
    sections_.reserve(kSections);
    while (sections_.size() < (tables.cycles ? kSections : 1)) {
        sections_.emplace_back(tables, kMostSmallCredits);
    }
    const std::vector<Variant>& variants = tables.modes[kPaid].variants;
    small_credits_ = std::min<Word>(kMostSmallCredits, kMostSmallWins / variants.size());
    for (const Variant& variant : variants) {
        const Word scale = std::max<Word>(scale_of(variant, tables), 1);
        small_credits_ = std::min(small_credits_, kMaxCredits / scale);
    }
    is_wide_ =
        reel_sets[0].filter.simd == Simd::kAvx512 && variants.size() == 1 && small_credits_ > 0;
    small_wins_.resize(variants.size() * small_credits_ * kCopies);
}

void BlockPlayer::start(Word seed, Word block) {
    player_.start_block(seed, block);
    block_ = block;
    played_ = due_ = 0;
    if (!tables_.cycles) return;
    const Cycles& cycles = *tables_.cycles;
    for (Word round = 0; cycles.home ? !is_home(cycles) : round < cycles.warm_up; ++round) {
        if (round == cycles.longest) throw Fault(Fault::Kind::kNoReturn);
        player_.play_round(uncounted_);
    }
}

void BlockPlayer::play(Word rounds) {
    if (tables_.cycles) {
        for (due_ += rounds; played_ < due_;) play_cycle(*tables_.cycles);
        return;
    }
    const Mode& paid = tables_.modes[kPaid];
    const auto has_events = [&](const Variant& variant) {
        return tables_.screens[variant.screens].has_events;
    };
    const bool any_events = std::ranges::any_of(paid.variants, has_events);
    if (paid.conditions ||
        (any_events && (paid.variants.size() > 1 || !paid.variants[0].by_readings))) {
        return player_.play_rounds(sections_[0], rounds);
    }
    play_ahead(player_.spins_of(kPaid), rounds, any_events);
}

void BlockPlayer::play_ahead(SpinQueue& queue, Word rounds, bool has_events) {
    const Word small = small_credits_;
    Word* const small_wins = small_wins_.data();
    while (rounds > 0) {
        if (queue.next == queue.size) queue.refill();
        const std::size_t first = queue.next;
        const std::size_t end = first + std::min<Word>(rounds, queue.size - first);
        const auto count_all = [&](const auto& variant_of) {
            PYPROBE_UNROLL
            for (std::size_t spin = first; spin < end; ++spin) {
                const Prize prize = queue.prizes[spin];
                if (prize.awards == 0 && prize.credits < small) [[likely]] {
                    const Word place = variant_of(spin) * small + prize.credits;
                    ++small_wins[place * kCopies + spin % kCopies];
                } else {
                    queue.next = spin;
                    player_.play_round(sections_[0]);
                }
            }
        };
        if (has_events) {
            count_eventless(queue, first, end);
        } else if (is_wide_ && end - first == Batch::kCapacity) {
            count_wide(queue);
        } else if (tables_.modes[kPaid].variants.size() == 1) {
            count_all([](std::size_t) { return Word{0}; });
        } else {
            count_all([&](std::size_t spin) { return queue.variants[spin]; });
        }
        queue.next = end;
        rounds -= end - first;
    }
}

// The AVX-512 twin of that count, for a full batch of one variant. Losses are counted all at once.
void BlockPlayer::count_wide([[maybe_unused]] SpinQueue& queue) {
#if PYPROBE_HAS_AVX2
    PerSpin<std::uint32_t> credits;
    std::array<std::uint16_t, Batch::kCapacity / 16> others;
    const std::size_t wins =
        list_small_wins(queue.prizes, small_credits_, credits.data(), others.data());
    Word* const small_wins = small_wins_.data();
    PYPROBE_UNROLL
    for (std::size_t index = 0; index < wins; ++index)
        ++small_wins[credits[index] * kCopies + index % kCopies];
    std::size_t losses = Batch::kCapacity - wins;
    std::size_t first = 0;
    for (const Word spins : std::bit_cast<std::array<Word, Batch::kCapacity / 64>>(others)) {
        for_each_bit(spins, [&](std::size_t bit) {
            queue.next = first + bit;
            player_.play_round(sections_[0]);
            --losses;
        });
        first += 64;
    }
    small_wins[0] += losses;
#endif
}

// The readings alone say whether an event happens, so it is enough to see that once for each.
void BlockPlayer::count_eventless(SpinQueue& queue, std::size_t first, std::size_t end) {
    const std::size_t each = queue.records().readings_each;
    const Number* readings = queue.records().readings.data() + first * each;
    const Word small = small_credits_;
    Word* const small_wins = small_wins_.data();
    for (std::size_t spin = first; spin < end; ++spin) {
        // A byte for each reading, after a 1, so that no key is 0.
        Word key = 1;
        Word all_bits = 0;
        for (std::size_t index = 0; index < each; ++index) {
            key = key << 8 | static_cast<Word>(*readings);
            all_bits |= static_cast<Word>(*readings++);
        }
        const bool has_key = all_bits >> 8 == 0 && each < sizeof(Word);
        Word& known = eventless_[key * 0x9e3779b97f4a7c15 >> (64 - kEventlessBits)];
        const Prize prize = queue.prizes[spin];
        if (known == key && has_key && prize.awards == 0 && prize.credits < small) {
            ++small_wins[prize.credits * kCopies + spin % kCopies];
            continue;
        }
        queue.next = spin;
        player_.play_round(sections_[0]);
        if (has_key && !player_.paid_event_happened()) known = key;
    }
}

// Without a home, the whole block is one cycle.
void BlockPlayer::play_cycle(const Cycles& cycles) {
    RoundCounter& section = sections_[(played_ / kSectionRounds + block_) % kSections];
    Word rounds = 0;
    Word win = 0;
    Word capped = 0;
    do {
        if (rounds++ == cycles.longest) throw Fault(Fault::Kind::kNoReturn);
        const Word won = player_.play_round(section);
        win = capped_sum(win, won);
        capped += std::min(won, tables_.cap);
    } while (cycles.home ? !is_home(cycles) : rounds < kBlockRounds);
    if (win > kMaxCredits) throw Fault(Fault::Kind::kCredits);
    section.sums.cycles[0].add(rounds, win, capped);
    played_ += rounds;
}

bool BlockPlayer::is_home(const Cycles& cycles) const {
    const std::span<const Number> counters = player_.counters();
    bool same = cycles.home.has_value();
    for (std::size_t index = 0; cycles.home && index < counters.size(); ++index) {
        same &= counters[index] == (*cycles.home)[index];
    }
    return same;
}

void BlockPlayer::empty_small_wins() {
    RoundCounter& counter = sections_[0];
    Word* next = small_wins_.data();
    for (const Variant& variant : tables_.modes[kPaid].variants) {
        for (Word credits = 0; credits < small_credits_; ++credits) {
            Word rounds = 0;
            for (std::size_t copy = 0; copy < kCopies; ++copy) rounds += std::exchange(*next++, 0);
            if (rounds == 0) continue;
            const Word win = credits * scale_of(variant, tables_);
            counter.count_win(win, rounds);
            counter.sums.part_wins[kPaid].add(win, rounds);
            counter.sums.part_plays[kPaid].add(1, rounds);
            if (win != 0) counter.sums.hits += rounds;
        }
    }
}

std::vector<RoundSums> BlockPlayer::take_sums() {
    empty_small_wins();
    std::vector<RoundSums> taken;
    taken.reserve(sections_.size());
    for (RoundCounter& section : sections_) taken.push_back(section.take());
    return taken;
}

}  // namespace pyprobe::slots::simulation
