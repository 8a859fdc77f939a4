/** The user name and password of a URL. A password may hold an unescaped @, so the last one ends it. */
export const URL_LOGIN = /:\/\/([^\s/:@"'`<>\\]{0,512})(?::([^\s/"'`<>\\]{1,4096})?)?@(?=[\w[$])/dg;

/** Removes the logins of HTTP URLs. Other schemes keep theirs, since `ssh://git@host` needs its user name. */
export function removeUrlLogins(text: string): string {
  return text.replace(new RegExp(`(?<=https?)${URL_LOGIN.source}`, "gi"), "://");
}
