"""Search by meaning, with the real model from the hub."""

import pytest

from ripperoni_scrapy import Mirror, SetupError
from ripperoni_scrapy.mirror import encoder, vectors
from tests.store.tasks import page

TOPICS = {
    "/bill": ("Invoices", "Payment is due within thirty days."),
    "/dog": ("Pets", "Puppies are welcome on a lead."),
}
QUESTION = "Can I bring my dog?"


def save(task, topics):
    task.save({path: page(*topic) for path, topic in topics.items()})


@pytest.fixture(scope="module")
def model():
    return str(encoder.fetch_model(encoder.DEFAULT_MODEL))


def test_a_question_finds_a_page_that_shares_no_word_with_it(task, crawl, monkeypatch):
    save(task, TOPICS)
    assert Mirror(task.root).search(QUESTION) == []
    assert crawl.cli("embed", task.root).stdout == "2 chunks embedded\n"
    monkeypatch.delattr(vectors, "fetch_model")
    assert Mirror(task.root).search(QUESTION)[0].title == "Pets"
    assert Mirror(task.root).search(QUESTION, under="bill")[0].title == "Invoices"


def test_only_changed_chunks_are_embedded_again(task, model):
    save(task, TOPICS)
    mirror = Mirror(task.root)
    assert (mirror.embed(model), mirror.embed()) == (2, 0)
    save(task, TOPICS | {"/car": ("Parking", "Vehicles go behind the barn.")})
    assert mirror.search("Where do I leave my car?")[0].title == "Parking"
    assert mirror.embed() == 0


def test_embedding_is_resumed(task, model, monkeypatch):
    def stopped(chunks):
        yield chunks[0]
        raise KeyboardInterrupt

    save(task, TOPICS)
    monkeypatch.setattr(vectors, "_BATCH", 1)
    with pytest.raises(KeyboardInterrupt):
        Mirror(task.root).embed(model, stopped)
    assert Mirror(task.root).embed() == 1


def test_without_the_extra_words_answer_and_that_is_said_once(task, model, monkeypatch, caplog):
    save(task, TOPICS)
    mirror = Mirror(task.root)
    mirror.embed(model)
    monkeypatch.setattr(vectors, "has_extra", lambda: False)
    assert [mirror.search("puppies")[0].title for _ in range(2)] == ["Pets"] * 2
    assert len(caplog.records) == 1


def test_a_folder_with_no_model_is_refused(task, tmp_path):
    save(task, TOPICS)
    with pytest.raises(SetupError, match=r"lacks tokenizer\.json"):
        Mirror(task.root).embed(str(tmp_path))
    assert Mirror(task.root).search("puppies")[0].title == "Pets"
