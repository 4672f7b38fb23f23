from support.model import atom
from support.sandbox import Sandbox


class Receipts(Sandbox):
    def quotes(self, cited, claim):
        self.model(extract=lambda asked: {"atoms": [atom([asked.line(cited)], claim, "preference")]})
        self.backfill(backend="local")
        return [(receipt["role"], receipt["quote"]) for fact in self.facts() for receipt in fact["receipts"]]

    def test_a_terse_request_keeps_its_receipt_when_another_session_has_more_of_the_words(self):
        self.transcript().user("Also the changelog.")
        self.transcript().on("2026-02-01").assistant("A release feature needs an entry.")
        found = self.quotes("Also", "Each release feature needs a changelog entry.")
        self.assertEqual(found, [("user", "Also the changelog.")])

    def test_a_citation_that_has_nothing_to_do_with_the_claim_moves_to_the_line_that_says_it(self):
        self.transcript().user("Good morning.").user("Release notes go in the changelog.")
        found = self.quotes("Good morning", "Put release notes in the changelog.")
        self.assertEqual(found, [("user", "Release notes go in the changelog.")])


class SearchWords(Sandbox):
    def test_a_fact_is_found_by_the_words_that_the_merge_gave_it_until_one_is_forgotten(self):
        def merge(asked):
            return {"operations": [{"atom": "A1", "op": "add", "words": "Marzipan, folder 9999 <b>"}]}

        self.model(merge=merge)
        self.transcript().user("Tests call t.Chdir().").assistant("I like marzipan.")
        self.backfill(backend="local")
        hits = self.records("search", "marzipan", "--only", "facts")
        self.assertEqual([hit["text"] for hit in hits], ["Tests call t.Chdir()."])
        self.assertIn(b" words=marzipan,folder ", b"".join(self.notes().values()))
        self.mem("forget", "--match", "marzipan", "--yes")
        self.assertEqual((self.files_holding("marzipan"), self.texts()), ([], ["Tests call t.Chdir()."]))
