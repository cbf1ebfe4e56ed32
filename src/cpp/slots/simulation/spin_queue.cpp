#include "slots/simulation/spin_queue.hpp"

#include "slots/screen/player.hpp"
#include "slots/simulation/digits.hpp"

namespace pyprobe::slots::simulation {

namespace {

// The distance from a stream of tickets to the one that gives the keys of its spins.
constexpr Word kKeyStream = Word{1} << 47;

}  // namespace

SpinQueue::Share::Share(const ReelSet& reel_set)
    : reels(reel_set),
      player(spin_player(reel_set)),
      fair(reels.groups[0].product, reels.groups[0].uneven, reels.filter.simd),
      batch() {}

inline void SpinQueue::Share::draw_one(Random& random) {
    const std::size_t spin = batch.size++;
    for (const ReelSet::Group& group : reels.groups) {
        Word rest = fair_word(random, group.product, group.uneven);
        for (std::size_t digit = 0; digit < group.reels; ++digit) {
            const DoubleWord product = multiply(rest, group.totals[digit]);
            const std::size_t reel = group.first + digit;
            batch.columns[reel][spin] = reels.reels[reel].holder(product.high);
            rest = product.low;
        }
    }
}

void SpinQueue::Share::draw_all(Random& random, std::size_t wanted) {
    batch.size = 0;
    if (!reels.is_small) {
        while (batch.size < wanted) draw_one(random);
        return;
    }
    batch.size = wanted;
    const std::span groups(reels.groups);
    if (groups.size() > 1) {
        words.resize(groups.size());
        Random copy = random;  // It can stay in registers.
        for (std::size_t spin = 0; spin < wanted; ++spin) {
            for (std::size_t index = 0; index < groups.size(); ++index) {
                words[index][spin] = fair_word(copy, groups[index].product, groups[index].uneven);
            }
        }
        random = copy;
    }
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const Word* const drawn =
            groups.size() > 1 ? words[index].data() : fair.take(random, wanted);
        const ReelSet::Group& group = groups[index];
        with_widest_vectors(reels.filter.simd, [&](auto vectors) {
            split_words(vectors, drawn, group.totals.data(), group.reels, wanted,
                        &batch.columns[group.first]);
        });
    }
    for (std::size_t reel = 0; reel < reels.reels.size(); ++reel) {
        reels.reels[reel].to_holders(std::span(batch.columns[reel]).first(wanted));
    }
}

SpinQueue::SpinQueue(std::span<const Variant> drawn, bool holds,
                     const std::deque<ReelSet>& reel_sets, const Control& control)
    : variants_(drawn), waits_(holds), control_(control), choice_(drawn) {
    std::vector<Share*> by_reels(reel_sets.size());
    for (const Variant& variant : drawn) {
        const ReelSet& reels = reel_sets[variant.screens];
        Share*& share = by_reels[variant.screens];
        if (share == nullptr) share = &shares_.emplace_back(reels);
        share_of_.push_back(share);
        batch_size_ = std::min(batch_size_, batch_size_for(reels.tables.spin));
        waits_ |= reels.tables.levels_last;
    }
    std::iota(places_.begin(), places_.end(), std::uint16_t{0});
    shares_.front().spins = places_;
}

void SpinQueue::restart(Word seed, Word stream) {
    random_ = Random(seed, stream);
    keys_ = SplitMix(Random(seed, stream + kKeyStream).next());
    shares_.front().fair.restart();
    next = size = 0;
}

void SpinQueue::refill() {
    control_.check();
    keys_ = keys_.ahead(size);
    next = 0;
    size = batch_size_;
    if (variants_.size() == 1) {
        shares_.front().draw_all(random_, size);
        if (!waits_) play(shares_.front(), prizes);
        return;
    }

    for (Share& share : shares_) share.batch.size = 0;
    for (std::size_t spin = 0; spin < size; ++spin) {
        Share& share = *share_of_[variants[spin] = choice_.draw(random_)];
        places_[spin] = static_cast<std::uint16_t>(share.batch.size);
        share.spins[share.batch.size] = static_cast<std::uint16_t>(spin);
        share.draw_one(random_);
    }
    if (waits_) return;
    PerSpin<Prize> won;
    for (Share& share : shares_) {
        if (share.batch.size == 0) continue;
        play(share, won);
        for (std::size_t place = 0; place < share.batch.size; ++place) {
            prizes[share.spins[place]] = won[place];
        }
    }
}

void SpinQueue::deal(std::uint32_t variant, const Batch& batch) {
    control_.check();
    keys_ = keys_.ahead(size);
    next = 0;
    size = batch.size;
    variants.fill(variant);
    std::iota(places_.begin(), places_.end(), std::uint16_t{0});
    Share& share = *share_of_[variant];
    share.batch = batch;
    share.spins = places_;
    if (!waits_) play(share, prizes);
}

void SpinQueue::play(Share& share, PerSpin<Prize>& won) {
    const std::size_t keys = share.player->draws() ? share.batch.size : 0;
    for (std::size_t place = 0; place < keys; ++place) {
        share.keys[place] = key_of(share.spins[place]);
    }
    share.player->play(share.batch, share.keys, won);
}

SpinQueue::Spin SpinQueue::take_given(const GivenSpin& given, Lasting& lasting,
                                      Director& director) {
    Share& share = *share_of_[given.variant];
    next = size = share.batch.size = 1;
    variants[0] = static_cast<std::uint32_t>(given.variant);
    places_[0] = 0;
    keys_ = given.keys;
    for (std::size_t reel = 0; reel < share.reels.columns.size(); ++reel) {
        share.batch.columns[reel][0] = given.columns[reel];
    }
    share.player->watcher = director.watches_screens ? &director : nullptr;
    prizes[0] =
        share.player->play_one(share.batch, 0, key_of(0), waits_ ? lasting : nothing_lasts_);
    if (is_fault(prizes[0])) throw last_fault();
    return {variants_[given.variant], prizes[0], share.player->records, 0};
}

Tiles SpinQueue::last_tiles() {
    const std::size_t spin = next - 1;
    Share& share = *share_of_[variants[spin]];
    if (!waits_) share.player->replay(share.batch, places_[spin], key_of(spin));
    return share.player->tiles();
}

Fault SpinQueue::last_fault() const {
    const std::size_t spin = next - 1;
    const Share& share = *share_of_[variants[spin]];
    Fault fault(Fault::Kind::kSpin, variants_[variants[spin]].screens);
    fault.detail = key_of(spin);
    for (std::size_t reel = 0; reel < share.reels.columns.size(); ++reel) {
        const Column& column = share.reels.columns[reel][share.batch.columns[reel][places_[spin]]];
        fault.stops.emplace_back(column.stop, column.rows);
    }
    return fault;
}

}  // namespace pyprobe::slots::simulation
