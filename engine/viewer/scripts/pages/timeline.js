// What was learned and what changed, by day.

const TONES = { learned: "good", changed: "accent", "typed by you": "blue" };

function timelinePage() {
  const events = timeline(notedFacts);
  const row = ({ verb, fact, was }) => factRow(fact, { placed: true, lead: tag(verb, TONES[verb]), was, dated: false });
  return [
    ...title("Timeline", "What was learned and what changed, by the day that it was said."),
    events.length ? el("div.timeline", grouped(events, (event) => day(event.at), row)) : empty("Nothing has happened yet."),
  ];
}

function timeline(ofFacts) {
  const events = ofFacts.flatMap(eventsOf).map((event) => ({ ...event, time: timeOf(event.at) }));
  return events.sort((a, b) => b.time - a.time || !!b.was - !!a.was);
}

// A fact appears when its present words were first said, or when it replaced another.
function eventsOf(fact) {
  const changes = fact.replaced.map((was) => ({ at: endedAt(was) || fact.first, verb: "changed", was }));
  const again = fact.times > 1 && fact.at > fact.first && day(fact.at) !== day(fact.first);
  return [
    ...(fact.edited ? [{ at: fact.edited, verb: "typed by you" }] : changes.length ? [] : [{ at: fact.first, verb: "learned" }]),
    ...changes,
    again && !changes.some((change) => day(change.at) === day(fact.at)) && { at: fact.at, verb: "said again" },
    !isLive(fact) && !facts.has(fact.supersededBy) && { at: fact.supersededOn, verb: "retired" },
  ]
    .filter(Boolean)
    .map((event) => ({ ...event, fact }));
}
