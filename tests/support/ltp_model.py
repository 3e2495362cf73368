"""Small LTP models, laid out as the published ones are."""

import json
import random

from tests.support.sentences import COMPANIES, ROLES

NAMES = ["O", *(f"{place}-{kind}" for kind in ("Nh", "Ni", "Ns") for place in "BIES")]


def tagged_sentences(count):
    """Folded sentences as lists of `word/part of speech/name`."""
    chance = random.Random(0)
    for _ in range(count):
        actor, other = (
            f"{one[:2]}/nz/B-Ni {one[2:]}/n/E-Ni" for one in chance.sample(COMPANIES, 2)
        )
        amount, verb = f"{chance.randint(1, 999)}/m/O 亿元/q/O", chance.choice(list(ROLES))
        sentence = chance.choice(
            [
                f"{actor} {verb}/v/O {other} ,/wp/O 金额/n/O {amount} 。/wp/O",
                f"{actor} 去年/nt/O 营收/n/O {amount} 。/wp/O",
                "董事长/n/O 林砚秋/nh/S-Nh 在/p/O 杭州/ns/S-Ns 召开/v/O 会议/n/O 。/wp/O",
                f"{actor} 发布/v/O smart/ws/O cloud/ws/O 。/wp/O",
            ]
        )
        yield sentence.split()


def build_ltp(folder):
    """Trains a perceptron model for words, parts of speech and names."""
    from ltp_extension.perceptron import CWSTrainer, NERTrainer, POSTrainer

    folder.mkdir(parents=True, exist_ok=True)
    sentences = [[word.split("/") for word in sentence] for sentence in tagged_sentences(150)]
    parts = sorted({word[1] for sentence in sentences for word in sentence})
    trainers = {"cws": CWSTrainer(), "pos": POSTrainer(parts), "ner": NERTrainer(NAMES)}
    files = {task: f"{task}_model.bin" for task in trainers}
    corpus = folder / "corpus.txt"
    for columns, (task, trainer) in enumerate(trainers.items(), 1):
        lines = (" ".join("/".join(word[:columns]) for word in sentence) for sentence in sentences)
        corpus.write_text("\n".join(lines), encoding="utf-8")
        trainer.load_train_data(str(corpus))
        trainer.epoch, trainer.eval_threads = 5, 1
        trainer.shuffle = trainer.compress = trainer.verbose = False
        trainer.train().save(str(folder / files[task]))
    corpus.unlink()
    (folder / "config.json").write_text(json.dumps({"nerual": False, "tasks": files}))


def build_neural_ltp(folder, encoder_folder):
    """A neural model with random weights, which also gives dependency relations."""
    import torch
    from ltp_core.models.utils import instantiate
    from transformers import AutoTokenizer

    def part(name, **settings):
        return {"_ltp_target_": f"ltp_core.models.{name}", **settings}

    encoder = json.loads((encoder_folder / "config.json").read_text())
    vocabs = {"cws": ["B-W", "I-W"], "pos": ["n", "v"], "ner": NAMES, "dep": ["SBV", "VOB", "HED"]}
    designs = {
        "cws": ("TokenOnly", "token.MLPTokenClassifier"),
        "pos": ("WordsOnly", "token.MLPTokenClassifier"),
        "ner": ("WordsOnly", "token.RelTransformerTokenClassifier"),
        "dep": ("WordsWithHead", "graph.BiaffineClassifier"),
    }
    width = encoder["hidden_size"]
    model = part(
        "ltp_model.LTPModule",
        backbone=part("utils.load_transformers", config=encoder),
        processor={task: part(f"processor.{reader}") for task, (reader, _) in designs.items()},
        heads={
            task: part(f"components.{head}", input_size=width, num_labels=len(vocabs[task]))
            for task, (_, head) in designs.items()
        },
    )
    AutoTokenizer.from_pretrained(encoder_folder).save_pretrained(folder)
    torch.manual_seed(0)
    torch.save(instantiate(model).state_dict(), folder / "pytorch_model.bin")
    config = {"nerual": True, "model": model, "vocabs": vocabs}
    (folder / "config.json").write_text(json.dumps(config))
