// What the reels add up between them: the counts of scatters and, for a record, the tallies.
//
// *Sums* are a list of words: the number of the screen, a count for each scatter, and then for each
// screen of a record its credits, its awards and its tallies. Id 0 has nothing left to follow.
#pragma once

#include "slots/cascade/lines/game.hpp"

namespace pyprobe::slots::cascade {

class Sums {
  public:
    // The count of a scatter that can no longer win.
    static constexpr Word kOut = Word{1} << 32;

    explicit Sums(const SpinTables& tables);

    // Those before the first reel, while a screen is read and once a spin has ended on it.
    Id at_screen() const { return at_screen_; }
    Id at_end(std::size_t step);

    // Start the list of a column's part. Its screens are then put after it.
    void begin(std::vector<Word>& part, std::size_t reel, const Column& column, bool counts) const;
    void put_screen(std::vector<Word>& part, std::size_t reel, const Column& column,
                    Prize prize) const;
    Id id_of(Words part) { return lists_.intern(part); }

    // The sums with a column's part, where later reels add at most `most` to any count.
    Id added(Id sums, Id part, std::size_t most) {
        return added_.remembered({paired(sums, part), most},
                                 [&] { return added_anew(sums, part, most); });
    }

    std::size_t step(Id sums) const { return static_cast<std::size_t>(lists_[sums][0]); }
    Words counts(Id sums) const { return lists_[sums].subspan(1, least_.size()); }

    // Writes the record of a spin that won `won` in all, and `late` of it once it had ended.
    void write_record(Id sums, Prize won, Prize late, std::vector<Word>& record) const;

    std::size_t bytes() const { return lists_.bytes() + added_.bytes(); }

  private:
    PYPROBE_OUT_OF_LINE Id added_anew(Id sums, Id part, std::size_t most);

    const SpinTables& tables_;
    std::vector<std::size_t> least_;  // By scatter, the least count that wins.
    std::size_t screen_words_ = 2;
    Interner lists_;
    WordMap<2, Id> added_;
    std::vector<Word> list_;
    Id at_screen_;
};

}  // namespace pyprobe::slots::cascade
