// Recordings: arrays of shape (samples, channels). README.md has the rules for which columns and
// rows count.
#pragma once

#include "rflab/io/data.hpp"

namespace rflab {

struct Recording : Data {
  std::vector<std::string> channel_names;  // empty unless the file has them
  std::vector<size_t> channel_positions;   // among the file's columns, from 0

  /// "channel 4", "channel 4 'Cz'".
  [[nodiscard]] std::string describe_channel(size_t channel) const;
};

/// Where it is in doubt whether a row or a column is data, refuses, naming the option of `rflab
/// ica` that settles it.
Recording read_recording(const DataLocation& location, const DataOptions& options = {});

/// Whether write_samples() knows the extension: .npy, .csv, .tsv or .wav.
bool can_write_samples(const Path& path);

/// Columns of a table are headed `stem`_1, `stem`_2 and so on. Sound has 16 bits, with each channel
/// scaled to just under full loudness, and silence for NaN.
void write_samples(const AtomicFileWriter& file, const MatrixF& samples, std::string_view stem,
                   double sample_rate);

}  // namespace rflab
