"""Properties of the language code, on sentences as people type them and on seeded mixtures of their words."""

import random
import re
import unittest

from core.language.claims import is_reversed, same_claim
from core.language.kinds import kind_of
from core.language.nearest import Nearest, Nested
from core.language.negation import affirmed, is_negative, sides
from core.language.search_terms import indexed, search_terms
from core.language.stems import stem
from core.language.subjects import relation, subject_of
from core.language.words import has_literal, invented, likeness, literals, terms
from core.vocabulary import KINDS

TYPED = [
    "Never edit migration 0042 by hand.",
    "dont touch 007_add_users.sql its allready on prod",
    "no no no, chmod 0644 not 0777!!",
    "the cron is 00 03 * * 1-5 (UTC+05:30), pls keep it",
    "we moved staging from port 8080 to 08443... I think?",
    "use pnpm, not npm. how many times",
    "limit is 10,000 rows, or 1.000,50 € in the german ui",
    "bump to v2.0.0-rc.01 and pin node@20.11.1",
    "its in C:\\Users\\José\\My Docs\\app\\.env.local",
    "see https://example.test/a_(b)?x=01&y=%20#L007, 2nd para",
    "can’t we just run `make -j8 test/unit` BEFORE pushing",
    "I prefer tabs over spaces for Makefiles 🙃",
    "ＡＰＩは ３０００ 番ポートで動きます。絶対に変えないで",
    "İstanbul'daki sunucu ١٢٣ değil, x² ve ½ ile `①②③`",
    "Straße heißt jetzt STRASSE, nicht ſtraße",
    "कृपया ०४२ को न बदलें",
    "C++ and F# only, retryCount=3; MAX_RETRY_2 is --no-verify's twin",
    "ok",
    "",
    " \t…",
    "[a-z]+(\\d{2,}|*?) $1 \\g<0> {0}",
    "id " + "9" * 5000,
]
ODD = ["0", "00", "020", "0" * 9 + "21", "²", "٠٤٢", "\u200b", "\u0301", "\0", "\ud83d", "`", "`...`", "not", "after"]


def sentences(seed, number=400):
    rng = random.Random(seed)
    words = [word[:40] for text in TYPED for word in text.split()] + ODD * 3
    yield from TYPED
    for _ in range(number):
        number = str(rng.randrange(10 ** rng.randint(1, 5))).zfill(rng.randint(1, 6))
        chosen = rng.sample([*rng.choices(words, k=8), number], k=rng.randint(1, 9))
        yield "".join(word + rng.choice([" "] * 5 + ["", ", ", ".", "\n", "`"]) for word in chosen)


def pairs(seed):
    """Half of them differ by one word only."""
    rng, texts = random.Random(seed), list(sentences(seed))
    for text in texts:
        yield text, rng.choice(texts)
        yield text, text.replace(rng.choice(text.split() or ["x"]), rng.choice(ODD), 1)


class Language(unittest.TestCase):
    def test_a_sentence_invents_nothing_of_its_own_and_every_literal_against_silence(self):
        for text in sentences(1):
            self.assertEqual(invented(text, text), [], ascii(text))
            self.assertEqual(set(invented(text, "")), literals(text), ascii(text))

    def test_a_number_is_held_only_as_it_was_written_or_spelt(self):
        for number in range(120):
            for written in (f"{number:03}", f"{number:05}"):
                self.assertTrue(has_literal(f"migration {written}.", written))
                self.assertFalse(has_literal(f"zero, seven or 1{written}", written))
        self.assertEqual([has_literal("Seven retries", number) for number in ("7", "17", "07")], [True, False, False])

    def test_a_sentence_is_its_own_claim_and_not_its_own_reverse(self):
        for text in sentences(2):
            self.assertEqual(same_claim(text, text), bool(terms(text)), ascii(text))
            self.assertFalse(is_reversed(text, text), ascii(text))

    def test_comparisons_do_not_depend_on_the_order(self):
        for first, second in pairs(3):
            subjects = [subject_of(text, text, frozenset()) for text in (first, second)]
            both = ascii((first, second))
            self.assertEqual(is_reversed(first, second), is_reversed(second, first), both)
            self.assertEqual(same_claim(first, second, vouched=True), same_claim(second, first, vouched=True), both)
            self.assertEqual(relation(*subjects), relation(*subjects[::-1]), both)
            self.assertTrue(0 <= likeness(terms(first), terms(second)) <= 1, both)

    def test_a_negated_or_renumbered_sentence_is_another_claim(self):
        for text in sentences(4):
            if not is_negative(text):
                self.assertFalse(same_claim(text, f"Never {text}", vouched=True), ascii(text))
            self.assertFalse(same_claim(f"{text} in 4711", f"{text} in 04712", vouched=True), ascii(text))

    def test_splitting_at_a_negation_loses_no_text(self):
        for text in sentences(5):
            self.assertEqual(len("".join(sides(text))), len(text), ascii(text))
            self.assertEqual(affirmed(text) != text, is_negative(text), ascii(text))
            self.assertIn(kind_of(text), KINDS)

    def test_a_sentence_is_found_by_each_of_its_terms(self):
        for text in sentences(6):
            for term in search_terms(text):
                self.assertRegex(term, r"\A\S+\Z", ascii(text))
                self.assertIn(f" {term} ", indexed(text))
            for word in re.findall(r"\w+", text):
                self.assertTrue(stem(word.lower()), ascii(word))

    def test_the_indexes_find_what_comparing_every_pair_finds(self):
        texts = {str(number): text for number, text in enumerate(sentences(7, 200)) if terms(text)}
        sets = {key: terms(text) for key, text in texts.items()}
        nested, nearest = Nested(sets), Nearest(texts.items())
        for key, words in sets.items():
            self.assertEqual(nested.around_or_within(words), {k for k, s in sets.items() if s <= words or words <= s})
            self.assertEqual(set(nearest.to(texts[key], len(sets))), {k for k, s in sets.items() if s & words})
