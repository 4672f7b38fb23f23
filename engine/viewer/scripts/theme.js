// Light or dark: as the system is set, until the reader chooses.

const THEME = "memory-agent-theme";

function toggleTheme() {
  const theme = getComputedStyle(document.documentElement).colorScheme === "dark" ? "light" : "dark";
  document.documentElement.dataset.theme = theme;
  withStorage(() => localStorage.setItem(THEME, theme));
}

document.documentElement.dataset.theme = withStorage(() => localStorage.getItem(THEME)) || "";
byId("theme").onclick = toggleTheme;
