"""Syntactic features of each character from an LTP model: word, part of speech, name, relation."""

import json
import re
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.messages import FinSieveError

_ALONE, _FIRST, _INSIDE, _LAST = 1, 2, 3, 4
_UNKNOWN = 1
# Stored models index these, so add to the end only. Feature 0 is padding, or not given.
_TAGS = {
    "pos": "a b c d e g h i j k m n nd nh ni nl ns nt nz o p q r u v wp ws x z",
    "ner": "O Nh Ni Ns",
    "dep": "SBV VOB IOB FOB DBL ATT ADV CMP COO POB LAD RAD IS HED WP",
}
_TAG_IDS = {
    task: {tag: index for index, tag in enumerate(tags.split(), _UNKNOWN + 1)}
    for task, tags in _TAGS.items()
}
_POS_SIZE, _NER_SIZE, _DEP_SIZE = (max(ids.values()) + 1 for ids in _TAG_IDS.values())

LTP_SIZES: tuple[int, int, int, int] = (_LAST + 1, _POS_SIZE, _NER_SIZE, _DEP_SIZE)

_KNOWN_PART = re.compile(
    r"bert|electra|ltp_core\.models\.(ltp_model\.LTPModule|utils\.(transformer\.)?load_transformers"
    r"|(processor|components\.(token|graph|sent))\.[A-Z]\w+)"
)

# From one line to its words under "cws", and to a tag for each word under the other tasks.
_Parser = Callable[[str], Mapping[str, Sequence[str]]]


class LtpAnalyser:
    """A perceptron or neural LTP model in a local folder. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self._lock = threading.Lock()
        try:
            config = json.loads((folder / "config.json").read_bytes(), object_hook=_vetted)
            # The misspelt key is LTP's own.
            self._parse = (_neural if config["nerual"] else _perceptron)(folder, config)
        except FinSieveError as fault:
            raise fault.at(str(folder)) from None
        except ImportError as error:
            raise FinSieveError("LTP is not installed. Install it with: pip install ltp") from error
        except Exception as error:  # LTP, torch and transformers have no error class in common.
            raise FinSieveError(
                "{path} does not hold a whole LTP model. Choose a folder with the model's "
                "config.json and all the files that came with it.",
                path=str(folder),
            ) from error

    def features(self, folded: str) -> NDArray[np.int64]:  # [characters, 4]
        """Each line is analysed by itself. The rows of spaces and line breaks are zeros."""
        rows = np.zeros((len(folded), len(LTP_SIZES)), dtype=np.int64)
        end = 0
        for line in filter(str.strip, folded.split("\n")):
            with self._lock:
                parsed = self._parse(line)
            for index, word in enumerate(parsed["cws"]):
                # A name's tag is its place and its kind, as in B-Ni.
                tag_ids = [
                    ids.get(parsed[task][index].split("-")[-1], _UNKNOWN) if task in parsed else 0
                    for task, ids in _TAG_IDS.items()
                ]
                # LTP reads past spaces, and then leaves them inside or after its words.
                for part in word.split():
                    start = folded.index(part, end)
                    end = start + len(part)
                    rows[start:end] = (_INSIDE, *tag_ids)
                    rows[end - 1, 0] = _LAST
                    rows[start, 0] = _FIRST if len(part) > 1 else _ALONE
        return rows


def _vetted(settings: dict[str, Any]) -> dict[str, Any]:
    """LTP calls any function named in config.json, and transformers may download a named part."""
    for key in ("_ltp_target_", "model_type"):
        if key in settings and not _KNOWN_PART.fullmatch(settings[key]):
            raise FinSieveError(
                "config.json asks for {name}, which is not part of a standard LTP model.",
                name=settings[key],
            )
    return {key: value for key, value in settings.items() if not key.endswith("_implementation")}


def _perceptron(folder: Path, config: dict[str, Any]) -> _Parser:
    # The ltp package wraps these same classes, but importing it loads torch.
    from ltp_extension.perceptron import CWSModel, NERModel, POSModel

    files = {task: _whole(folder / name) for task, name in config["tasks"].items()}
    words = CWSModel.load(files["cws"])
    tags = POSModel.load(files["pos"]) if "pos" in files else None
    names = NERModel.load(files["ner"]) if "ner" in files else None

    def parse(line: str) -> dict[str, list[str]]:
        parsed = {"cws": words.predict(line)}
        if tags is not None:
            parsed["pos"] = tags.predict(parsed["cws"])
            if names is not None:
                parsed["ner"] = names.predict(parsed["cws"], parsed["pos"])
        return parsed

    return parse


def _whole(path: Path) -> str:
    """LTP aborts the process on a half-copied file. A whole one ends as its Avro header does."""
    content = path.read_bytes()
    if path.suffix != ".json" and content[-16:] not in content[: min(len(content) - 16, 4096)]:
        raise EOFError(path)
    return str(path)


def _neural(folder: Path, config: dict[str, Any]) -> _Parser:
    # LTP's own loader prints, takes a path with an @ for a hub name and overlooks missing weights.
    import torch
    from ltp.nerual import LTP
    from transformers import AutoTokenizer

    ltp = LTP(config)
    weights = torch.load(folder / "pytorch_model.bin", map_location="cpu", weights_only=True)
    missing = ltp.model.load_state_dict(weights, strict=False).missing_keys
    tokenizer = AutoTokenizer.from_pretrained(
        folder, config=ltp.model.backbone.config, local_files_only=True, trust_remote_code=False
    )
    tasks = list({"cws", *_TAGS} & ltp.supported_tasks & set(ltp.model.task_heads))
    # Given no vocabulary file, transformers makes a tokenizer of the special tokens alone.
    if missing or "cws" not in tasks or len(tokenizer) <= len(tokenizer.all_special_tokens):
        raise ValueError("weights, word segmenter or vocabulary missing")
    # transformers 5 dropped this method. Calling the tokenizer takes the same arguments.
    ltp.tokenizer = SimpleNamespace(batch_encode_plus=tokenizer)

    def parse(line: str) -> dict[str, list[str]]:
        if not tokenizer.tokenize(line):
            return {"cws": []}
        parsed = ltp.pipeline(line, tasks=tasks, raw_format=True)
        return {task: tags["label"] if task == "dep" else tags for task, tags in parsed.items()}

    return parse
