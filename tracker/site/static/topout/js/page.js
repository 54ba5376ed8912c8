// Whom and what the server made this page for. Each is "" where there is none.
const { account = "", username = "", club = "" } = document.body.dataset;

export const page = { account, username, club };
