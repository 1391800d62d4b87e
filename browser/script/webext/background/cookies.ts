// The cookies of the sites that the extension may enter, in the engine's form.

export interface Cookie {
  name: string;
  value: string;
  domain: string;
  path: string;
  expires?: number;
  httpOnly?: boolean;
  secure?: boolean;
  sameSite?: string;
}

const SAME_SITE: Record<string, browser.cookies.SameSiteStatus> = {
  Strict: 'strict',
  Lax: 'lax',
  None: 'no_restriction',
};

export async function cookies(): Promise<Cookie[]> {
  const all = await browser.cookies.getAll({});
  return all.map(({ name, value, domain, path, expirationDate = 0, httpOnly, secure, sameSite }) => {
    const rule = Object.keys(SAME_SITE).find((each) => SAME_SITE[each] === sameSite);
    return { name, value, domain, path, httpOnly, secure, expires: Math.floor(expirationDate), sameSite: rule };
  });
}

export async function setCookies(given: Cookie[]): Promise<void> {
  for (const { name, value, domain, path, expires, httpOnly, secure, sameSite = '' } of given) {
    await browser.cookies.set({
      url: `${secure ? 'https' : 'http'}://${domain.replace(/^\./, '')}${path}`,
      domain: domain.startsWith('.') ? domain : undefined,
      expirationDate: expires || undefined,
      sameSite: sameSite === 'None' && !secure ? undefined : SAME_SITE[sameSite],
      name,
      value,
      path,
      httpOnly,
      secure,
    });
  }
}
