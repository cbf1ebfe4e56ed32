// Long numbers from their residues, by the Chinese remainder theorem.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "memory/numbers.hpp"
#include "memory/residues.hpp"

namespace pyprobe::memory {

// With M for the product of the primes, a number is the sum over the primes p of M / p times its
// share, less a multiple of M. A share is the residue divided by M / p, modulo p.
class Remainders {
  public:
    // For numbers of up to so many bits.
    explicit Remainders(double bits);

    // The primes come in blocks of kLanes.
    std::size_t blocks() const { return primes_.size() / kLanes; }
    Moduli moduli(std::size_t block) const { return Moduli(&primes_[block * kLanes]); }
    // The words that a number's row must have.
    std::size_t width() const { return width_; }

    // What turns the residues of this block into shares.
    Residues share_factors(std::size_t block) const;

    // The numbers must be 0 before, and their shares come one number after another. A share may be
    // negative, as a residue may.
    void rebuild(std::span<const std::int32_t> shares, std::span<Number> numbers) const;

  private:
    std::span<const std::uint32_t> primes_;
    std::size_t width_;
    NumberRow product_;
    NumberRow cofactors_;  // M over each two primes, which halves the long products.
};

}  // namespace pyprobe::memory
