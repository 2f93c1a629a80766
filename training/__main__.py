import argparse
import hashlib
import multiprocessing
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from ripperoni_scrapy import Document
from ripperoni_scrapy.html.content import network
from training.examples import example_of, host_of, read_corpora
from training.fitting import ensemble, fit
from training.scoring import report

NETWORKS = 3
FOLDS = 5


def train(examples, pool):
    return ensemble(pool.map(partial(fit, examples), range(NETWORKS)))


def fold_of(host):
    return hashlib.sha256(host.encode()).digest()[0] % FOLDS


def cross_validate(pages, examples, pool):
    """Print the scores when the whole product converts each page with a model that saw no page of its site."""
    markdowns = {}
    for fold in range(FOLDS):
        model = network.Model(train([example for example in examples if fold_of(example.host) != fold], pool))
        with patch.object(network, "shipped_model", return_value=model):
            for number, page in enumerate(pages):
                if fold_of(host_of(page)) == fold and "main" not in page:
                    markdowns[number] = Document(page["html"], page["url"]).content() or ""
    report([pages[number] for number in markdowns], markdowns.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m training", description="Rebuild the main-content model.")
    parser.add_argument("corpus", help="a folder of .jsonl.xz files; CONTRIBUTING.md gives their format")
    parser.add_argument("--cross-validate", action="store_true", help="print scores, and leave the model as it is")
    arguments = parser.parse_args()
    with multiprocessing.Pool() as workers:
        corpus = list(read_corpora(arguments.corpus))
        if not corpus:
            parser.error(f"{arguments.corpus} holds no .jsonl.xz file")
        usable = [example for example in workers.map(example_of, corpus) if example]
        if arguments.cross_validate:
            cross_validate(corpus, usable, workers)
        else:
            np.savez_compressed(Path(network.__file__).with_name("model.npz"), **train(usable, workers))
