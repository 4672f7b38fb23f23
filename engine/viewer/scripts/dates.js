// Stored times are in UTC. They are shown in the browser's zone; a bare date stays as it is.

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const CLOCK = new Intl.DateTimeFormat("en", { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" });

const dateOf = (at) => new Date(at?.length === 10 ? `${at}T12:00` : at || NaN);
const timeOf = (at) => +dateOf(at) || 0;
const daysSince = (at) => Math.floor((Date.now() - timeOf(at)) / 864e5);

function day(at) {
  const date = dateOf(at);
  return isNaN(date) ? "undated" : `${date.getDate()} ${MONTHS[date.getMonth()]} ${date.getFullYear()}`;
}

const moment = (at) => (timeOf(at) ? `${day(at)}, ${CLOCK.format(dateOf(at))}` : "undated");

// A note keeps only the UTC day on which a fact gave way. The time is that of the words that replaced it.
function endedAt(fact) {
  const times = (facts.get(fact.supersededBy)?.receipts || []).map((receipt) => receipt.at);
  return times.filter((at) => fact.supersededOn && at?.startsWith(fact.supersededOn)).sort()[0] || fact.supersededOn;
}
