"""Makes up the files of docs/genes.md and docs/sparse-text.md, in the current folder."""

import random
from collections import Counter
from pathlib import Path

GENES = 400
FOLD_CHANGES = {7: 4, 42: 0.25, 105: 3}  # of the genes that the treatment affects
PRAISE = ["good", "great", "lovely", "sturdy", "quick"]
BLAME = ["bad", "poor", "broken", "flimsy", "slow"]
FILLER = [f"word{i}" for i in range(2000)]


def write(name: str, lines: list[str]) -> None:
    Path(name).write_text("".join(f"{line}\n" for line in lines))


def draw_counts(levels: list[float], treated: bool) -> list[int]:
    depth = random.uniform(0.5, 2)
    changes = FOLD_CHANGES if treated else {}
    return [
        round(depth * level * changes.get(gene, 1) * random.lognormvariate(0, 0.25))
        for gene, level in enumerate(levels)
    ]


def write_counts(name: str, samples: dict[str, list[int]]) -> None:
    rows = zip((f"gene{i}" for i in range(GENES)), *samples.values(), strict=True)
    write(name, ["\t".join(map(str, row)) for row in [("gene", *samples), *rows]])


def gene_study() -> None:
    """Each patient gives a control and a treated sample. The last patient comes later."""
    usual = [random.lognormvariate(5, 1) for _ in range(GENES)]
    samples: dict[str, list[int]] = {}
    sheet = ["sample,patient,treatment"]
    for patient in range(1, 22):
        levels = [level * random.lognormvariate(0, 0.45) for level in usual]
        for treatment in ("control", "treated"):
            name = f"s{len(samples) + 1}"
            samples[name] = draw_counts(levels, treatment == "treated")
            sheet.append(f"{name},p{patient},{treatment}")
    write_counts("new_counts.tsv", {name: samples.pop(name) for name in ("s41", "s42")})
    write_counts("counts.tsv", samples)
    write("samples.csv", sheet[:-2])


def reviews() -> None:
    """The same reviews as text, and as word counts in LIBSVM's format."""
    columns = {word: i for i, word in enumerate(PRAISE + BLAME + FILLER, start=1)}
    texts, counts = ["verdict,text"], []
    for liked in [0, 1] * 300:
        opinions = [
            random.choice(PRAISE if random.random() < (0.15, 0.85)[liked] else BLAME)
            for _ in range(3)
        ]
        words = opinions + random.choices(FILLER, k=12)
        texts.append(f"{('disliked', 'liked')[liked]},{' '.join(words)}")
        pairs = sorted(Counter(columns[word] for word in words).items())
        counts.append(f"{liked} " + " ".join(f"{column}:{count}" for column, count in pairs))
    write("reviews.csv", texts)
    write("reviews.svm", counts)


if __name__ == "__main__":
    random.seed(1)
    gene_study()
    reviews()
