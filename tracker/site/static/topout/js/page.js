// Whom and what the server made this page for. Each is "" where there is none.
const { account: login = "", browser = "", username = "", club = "" } = document.body.dataset;

/**
 * `login` names who is logged in, and `browser` this browser in this club, if it holds access
 * links. `account` is the one of them that the visitor acts as here.
 */
export const page = {
  account: "byLink" in document.body.dataset ? browser : login,
  login,
  browser,
  username,
  club,
};
