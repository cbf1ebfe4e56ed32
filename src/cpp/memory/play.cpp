#include "memory/play.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "support/random.hpp"
#include "support/threads.hpp"

namespace pyprobe::memory {
namespace {

using Picture = std::uint32_t;

constexpr Word kMovesPerBatch = Word{1} << 17U;

// The cards that the player does not remember. Drawing them all is a Fisher-Yates shuffle.
class Pool {
  public:
    Pool(Picture* cards, std::size_t size, Random random)
        : cards_(cards), size_(size), random_(random) {}

    bool empty() const { return size_ == 0; }
    void put_back(Picture card) { cards_[size_++] = card; }

    Picture draw() {
        Picture& place = cards_[random_.below(size_)];
        const Picture card = place;
        place = cards_[--size_];
        return card;
    }

  private:
    Picture* cards_;
    std::size_t size_;
    Random random_;
};

// The remembered cards, oldest first: a ring of pictures through one extra link.
class Queue {
  public:
    explicit Queue(Picture pictures) : ends_(pictures), links_(pictures + 1) {
        links_[ends_] = {ends_, ends_, false};
    }

    std::size_t size() const { return size_; }
    bool holds(Picture card) const { return links_[card].held; }
    Picture oldest() const { return links_[ends_].newer; }

    void add(Picture card) {
        const Picture newest = links_[ends_].older;
        links_[card] = {newest, ends_, true};
        links_[newest].newer = links_[ends_].older = card;
        ++size_;
    }

    Picture remove(Picture card) {
        Link& link = links_[card];
        links_[link.older].newer = link.newer;
        links_[link.newer].older = link.older;
        link.held = false;
        --size_;
        return card;
    }

  private:
    struct Link {
        Picture older;
        Picture newer;
        bool held;
    };

    Picture ends_;
    std::vector<Link> links_;
    std::size_t size_ = 0;
};

// A game ends with nothing in memory, so one player serves for game after game.
class Player {
  public:
    explicit Player(const Table& table)
        : table_(table), pictures_(2 * table.pairs / table.copies), queue_(pictures_) {
        for (Picture card = 0; card < pictures_; ++card) {
            deck_.insert(deck_.end(), table.copies - (card < table.known), card);
        }
        cards_.resize(2 * std::size_t{table.pairs});
        seen_.resize(pictures_);
    }

    // Returns the mismatches.
    std::size_t play(Random random) {
        std::copy(deck_.begin(), deck_.end(), cards_.begin());
        const Pool pool(cards_.data(), deck_.size(), random);
        return table_.capacity >= pictures_ ? play_perfectly(pool) : play_forgetting(pool);
    }

  private:
    // The same game as below where nothing is forgotten, card by card and free of branches.
    std::size_t play_perfectly(Pool pool) {
        std::uint32_t* const seen = seen_.data();
        std::fill_n(seen, table_.known, 1);
        std::size_t mismatches = 0;
        std::uint32_t is_second = 0;
        Picture previous = 0;
        while (!pool.empty()) {
            const Picture card = pool.draw();
            mismatches += is_second & static_cast<std::uint32_t>(card != previous);
            seen[card] ^= 1U;
            is_second = seen[card] & ~is_second;
            previous = card;
        }
        return mismatches;
    }

    std::size_t play_forgetting(Pool pool) {
        const auto remember = [&](Picture card) {
            queue_.add(card);
            if (queue_.size() > table_.capacity) pool.put_back(queue_.remove(queue_.oldest()));
        };
        for (Picture card = 0; card < table_.known; ++card) queue_.add(card);
        std::size_t mismatches = 0;
        while (!pool.empty()) {
            const Picture first = pool.draw();
            if (queue_.holds(first)) {
                queue_.remove(first);
                continue;
            }
            if (table_.capacity > 0 && queue_.size() == table_.capacity) {
                pool.put_back(queue_.remove(queue_.oldest()));
            }
            const Picture second = pool.draw();
            if (second == first) continue;
            ++mismatches;
            remember(first);
            if (queue_.holds(second)) {
                queue_.remove(second);
            } else {
                remember(second);
            }
        }
        return mismatches;
    }

    Table table_;
    Picture pictures_;
    Queue queue_;
    std::vector<Picture> deck_;
    std::vector<Picture> cards_;
    std::vector<std::uint32_t> seen_;
};

void count(std::vector<Word>& games, std::size_t mismatches, Word more) {
    if (mismatches >= games.size()) games.resize(mismatches + 1);
    games[mismatches] += more;
}

}  // namespace

std::vector<Word> play_games(const Table& table, Word rounds, Word seed, std::size_t threads,
                             Control& control) {
    const Word pairs = table.pairs;
    const Word typical_moves = 1 + pairs + pairs * pairs / (table.capacity + 1);
    const Word batch = kMovesPerBatch / typical_moves + 1;
    const auto workers = static_cast<std::size_t>(std::min<Word>(threads, rounds / batch + 1));
    std::atomic<Word> next_round{0};
    std::mutex mutex;
    std::vector<Word> all_games;
    run_workers(workers, control, [&](std::size_t) {
        Player player(table);
        std::vector<Word> games;
        for (Word start = 0; (start = next_round.fetch_add(batch)) < rounds;) {
            const Word stop = std::min(start + batch, rounds);
            for (Word round = start; round < stop; ++round) {
                count(games, player.play(Random(seed, round)), 1);
            }
            control.check();
            control.advance(static_cast<double>(stop - start) / static_cast<double>(rounds));
        }
        const std::lock_guard lock(mutex);
        for (std::size_t d = 0; d < games.size(); ++d) count(all_games, d, games[d]);
    });
    return all_games;
}

}  // namespace pyprobe::memory
