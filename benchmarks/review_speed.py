"""The instant commands, as whole processes: `--help`, and `review` of one file and of 10,000."""

from benchmarks.harness import RENTALDUE, scratch_folder, timed
from corpus_gen.folder import write_corpus
from corpus_gen.generate import generate_case

FILES = 10_000

if __name__ == "__main__":
    with scratch_folder() as folder:
        write_corpus(folder, (generate_case(index, FILES, 1) for index in range(FILES)), FILES, 1)
        commands = {
            "--help": (7, "--help"),
            "review, 1 file": (7, "review", folder / "files" / "OBL-00001.txt"),
            f"review, {FILES:,} files": (3, "review", folder, "--json"),
        }
        for name, (rounds, *arguments) in commands.items():
            timings = sorted(timed(RENTALDUE, *arguments) for _ in range(rounds))
            print(f"{name:22} {timings[rounds // 2]}")
