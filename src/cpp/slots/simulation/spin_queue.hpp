// The spins of one stream, drawn and played ahead in batches. Each mode has a stream of its own,
// so a round gets the same spins as if they were drawn when it needs them.
#pragma once

#include <deque>
#include <span>

#include "slots/simulation/fair_words.hpp"
#include "slots/simulation/fault.hpp"
#include "slots/simulation/spin_player.hpp"
#include "support/control.hpp"

namespace pyprobe::slots::simulation {

class SpinQueue {
  public:
    // A spin with its screens played.
    struct Spin {
        const Variant& variant;
        Prize prize;
        const Records& records;
        std::size_t record;
    };

    // The variants are those that the stream draws from. With `holds`, or with cell multipliers
    // that last, only the stops are drawn ahead.
    SpinQueue(std::span<const Variant> drawn, bool holds, const std::deque<ReelSet>& reel_sets,
              const Control& control);

    void restart(Word seed, Word stream);

    // Replaces the spins with the next ones of the stream.
    void refill();

    // The same, with spins of one variant whose columns the caller drew.
    void deal(std::uint32_t variant, const Batch& batch);

    // The next spin. Throws a Fault if it is past a limit.
    Spin take(Lasting& lasting) {
        if (next == size) refill();
        const std::size_t spin = next++;
        Share& share = *share_of_[variants[spin]];
        std::size_t record = places_[spin];
        const Prize prize = waits_ ? share.player->play_one(share.batch, std::exchange(record, 0),
                                                            key_of(spin), lasting)
                                   : prizes[spin];
        if (is_fault(prize)) throw last_fault();
        return {variants_[variants[spin]], prize, share.player->records, record};
    }

    // Those of the batch, if it has one variant.
    const Records& records() const { return shares_.front().player->records; }

    // Plays this spin in place of the stream's, which is lost. Its variant counts within the queue.
    Spin take_given(const GivenSpin& given, Lasting& lasting, Director& director);

    // The last screen of the spin last taken.
    Tiles last_tiles();

    // The spins from `next` up to `size` are still to be taken.
    alignas(64) PerSpin<Prize> prizes;
    PerSpin<std::uint32_t> variants{};
    std::size_t next = 0;
    std::size_t size = 0;

  private:
    // The spins of this batch that fall to one set of reels.
    struct Share {
        explicit Share(const ReelSet& reel_set);
        void draw_one(Random& random);
        void draw_all(Random& random, std::size_t wanted);

        const ReelSet& reels;
        std::unique_ptr<SpinPlayer> player;
        FairWords fair;                    // For reels of one group.
        std::vector<PerSpin<Word>> words;  // By group, where there are several.
        Batch batch;
        PerSpin<Word> keys{};
        PerSpin<std::uint16_t> spins{};
    };

    Word key_of(std::size_t spin) const { return keys_.ahead(spin).next(); }
    void play(Share& share, PerSpin<Prize>& won);
    Fault last_fault() const;

    std::span<const Variant> variants_;
    bool waits_;
    const Control& control_;
    WeightedChoice choice_;
    Random random_{0, 0};
    SplitMix keys_{0};  // As it was before this batch.
    std::size_t batch_size_ = Batch::kCapacity;
    Lasting nothing_lasts_;
    std::deque<Share> shares_;
    std::vector<Share*> share_of_;     // By variant.
    PerSpin<std::uint16_t> places_{};  // Of each spin in its share.
};

}  // namespace pyprobe::slots::simulation
