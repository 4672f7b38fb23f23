// Where work on a project was left.

const handoffCard = () => false;
const handoffTab = () => empty("Nothing is left unfinished.");
