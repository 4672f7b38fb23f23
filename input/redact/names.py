"""The words that say that a secret is near, and how much each says."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from input.redact.hints import positions
from input.redact.patterns import Span, compiled, is_all


class Tells(IntEnum):
    NOTHING = 0
    LITTLE = 1  # It has other meanings, so only a random value counts.
    PIN = 2
    TOKEN = 3
    PASSWORD = 4  # People choose plain words, so any value counts.


_PASSWORD = (
    r"(?:[a-z]*(?:pass(?:word|wort|wd|phrase|code|ord)|kennwort|wachtwoord|l[oö]senord|adgangskode|kodeord)(?:s|n|e[nt]?)?"
    r"|(?:db|pg|bind|ssh|store|key|require|admin|root|user|smtp|wifi|sudo|mysql)(?:pass|pwd?)|pwd?|pswd|psk|mdp|mnemonic"
    r"|contrase[nñ]a|contrasenya|senha|has[lł][oa]|hesl[oa]"
    r"|jelsz[oó]\w*|salasana\w*|[sş]ifre\w*|parol[aăe]\w*|lozink[aue]|geslo|parool\w*|slapta[zž]od\w*|lykilor[ðd]\w*"
    r"|nenosiri|pasahitz\w*|cyfrinair|pasvorto|wagwoord|contrasinal|passwordnya|sandi|keymaterial)"
)
_TOKEN = (
    r"[a-z]*(?:secret|token|apikey|accesskey|secretkey|privatekey|privkey|authkey)s?|credentials?|creds?|bearer|pepper"
    r"|secret[oa]|segredo|segreto|geheimnis|jeton|\w*schl[uü]ssel|\w*sleutel|\w*nyckel\w*|klucz|chave|chiave|cl[eé]f?"
    r"|anahtar\w*|\w*nøkkel\w*|\w*nøgle\w*|avain|klíč|kulcs|kunci|zugangsdaten|identifiants|credenciales|credenciais"
)
_LITTLE = (
    r"[a-z]*keys?|o?auth(?:orization)?|masterauth|session|[a-z]*sess(?:ion)?id|sid|cookie|sig(?:nature)?|salt|appid"
    r"|pat|jwt|hmac|signing|licen[cs]e|seed"
)
_PHRASE = (  # Names of several words, and those in scripts where a word has no edges or many endings.
    r"(?P<password>mot[ _]?de[ _]?passe|palavra[- ]passe|parola d.ordine|kata (?:sandi|laluan)\w*"
    r"|m[ậa]t kh[ẩa]u|(?:seed|recovery|pass) phrase|парол\w*|лозинк\w*|κωδικ\w*|รหัสผ่าน"
    r"|密码|密碼|口令|パスワード|パスフレーズ|暗証番号|비밀번호|비번|암호(?!화)|패스워드|合言葉"
    r"|كلمة (?:ال)?(?:مرور|سر)|رمز(?: عبور)?|گذرواژه|پسورد|پاس ?ورڈ|סיסמ\w*"
    r"|पासवर्ड|পাসওয়ার্ড|கடவுச்சொல்|పాస్.?వర్డ్|პაროლ\w*|գաղտնաբառ\w*)"
    r"|(?P<token>ключ\w*|токен\w*|секрет\w*|密钥|密鑰|金鑰|秘钥|私钥|令牌"
    r"|トークン|キー|シークレット|秘密鍵|토큰|시크릿|(?<= )키|مفتاح)"
    r"|(?P<pin>(?:recovery|backup|door|gate|alarm|unlock|access|verification|security) codes?"
    r"|zugangscode|code d.accès|código de acc?ess?o|код доступа|验证码)"
)


def _words(listed: str) -> set[str]:
    """An underscore stands for the edge of a word."""
    return {word.replace("_", " ") for word in listed.split()}


# A part of each name. A text that holds none meets no pattern.
_WORD_HINTS = _words(
    """pass pw pswd key secre token cred auth_ authorization session_ sessid sessionid _pin_ pincode _sig_
    signature signing psk bearer salt pepper cookie appid jwt otp_ _pat_ _sid_ hmac licen _cvv _cvc mnemonic
    _seed_ kennwort wachtwoord wagwoord senord adgangskode contras senha hasł haslo hesl jelsz salasana ifre
    parol parool lozink kodeord geslo _sandi_ slapta lykilor nenosiri pasahitz cyfrinair pasvorto segre
    geheimnis jeton ssel_ sleutel nyckel nøkkel nøgle avain klucz klíč kulcs kunci chave chiave clave clé clef
    anahtar zugangsdaten identifiants mdp"""
)
_PHRASE_HINTS = _words(
    """_passe_ _phrase_ _ordine _sandi _laluan khẩu khau_ парол лозинк κωδικ 密 口令 パス 暗証
    合言葉 비밀 비번 암호 패스 รหัส كلمة رمز گذرواژه پسورد ورڈ סיסמ पासवर्ड পাসওয়ার্ড
    கடவுச்சொல் పాస్ პაროლ գաղտնաբառ ключ токен секрет 金鑰 钥 令牌 トークン キー シークレット 토큰 시크릿
    _키 مفتاح _recovery_ _backup_ _unlock_ _door_ _alarm_ _access_ _verification_
    _security_ _gate_ zugangscode _accès _acceso _acesso доступа 验证码"""
)
HINTS = _WORD_HINTS | _PHRASE_HINTS
_MAKES_A_KEY_SECRET = _words(
    """api access secret private auth account signing encryption license licence master app client subscription service
    admin deploy shared unseal recovery product aes"""
)
_MAKES_A_KEY_PLAIN = _words(
    """cache sort primary foreign partition idempotency object row s3 public pub host design page next continuation
    cancellation publishable site first second render"""
)
_ABOUT_A_SECRET = _words(
    """file path url uri dir name id ids ttl len length min max exp expiry expires type count limit env header field
    endpoint ref arn policy encryption authentication reset stdin error label input prompt hint regex pattern size at
    required enabled timeout format mode method provider manager store prefix version algorithm address usage budget
    rate strength form page service helper command"""
)
_NO_NAMES = ("passes", "passed", "passing", "keyword", "authent", "authorized", "tokeniz")
_REACH = 48  # How far an identifier is followed from its telling part.
_IDENTIFIER = r"[A-Za-z0-9À-ɏ_.-]*"


class Name(NamedTuple):
    text: str
    start: int
    end: int
    tells: Tells

    def is_id_for(self, value: str) -> bool:
        """A web session's id lets one in. An agent's, which is a UUID or a date, does not."""
        return "session" in self.text.lower() and is_all(r"\w{8}(?:-\w{4}){3}-\w{12}|ses_\w+|\d{4}-\d\d-\d\d.*", value)


def names_in(text: str, lowered: str, hints: set[str]) -> Iterator[Name]:
    """Each identifier, word or phrase that tells something."""
    for hint in hints & _WORD_HINTS:
        end = 0
        for at in positions(hint.strip(), lowered):
            if at >= end and not lowered.startswith(_NO_NAMES, at):
                start, end = _identifier_at(text, at)
                if (told := tells(text[start:end])) and (told := _in_context(told, lowered, start, end)):
                    yield Name(text[start:end], start, end, told)
    yield from dict.fromkeys(  # Close hints find the same phrase.
        Name(found[0], *found.span(), Tells[str(found.lastgroup).upper()])
        for hint in hints & _PHRASE_HINTS
        for at in positions(hint.strip(), lowered)
        for found in compiled(_PHRASE).finditer(lowered, max(at - 10, 0), at + 24)
    )


def _identifier_at(text: str, at: int) -> Span:
    identifier = compiled(_IDENTIFIER)
    before, after = identifier.match(text[max(at - _REACH, 0) : at][::-1]), identifier.match(text, at, at + _REACH)
    assert before and after
    return at - before.end(), at + len(after[0].rstrip(".-"))


@lru_cache(maxsize=4096)
def tells(identifier: str) -> Tells:
    """The last telling word decides, unless a later one shows that the value is only about a secret."""
    words = [word.lower() for word in compiled(r"[A-Z]+(?![a-zÀ-ɏ])|[A-ZÀ-ɏ]?[a-zß-ɏ]+").findall(identifier)]
    best = Tells.NOTHING
    for before, word in zip(["", *words], words, strict=False):
        if (before, word) in (("pass", "through"), ("pass", "fail")) or (
            word in _ABOUT_A_SECRET and (before, word) != ("session", "id")
        ):
            best = Tells.NOTHING
        else:
            best = max(best, _word(before, word))
    return min(best, Tells.LITTLE) if len(words) > 6 else best  # So long a name is a test's.


def _word(before: str, word: str) -> Tells:
    if before in _MAKES_A_KEY_PLAIN and word in ("key", "keys", "token", "pass"):
        return Tells.NOTHING
    if compiled(_PASSWORD).fullmatch(word) or word in ("pass", "clave"):
        return Tells.PASSWORD
    if compiled(_TOKEN).fullmatch(word) or (word in ("key", "keys") and before in _MAKES_A_KEY_SECRET):
        return Tells.TOKEN
    if (before, word) == ("key", "material"):
        return Tells.PASSWORD
    if word in ("pin", "otp", "totp", "pincode", "cvv", "cvc"):
        return Tells.PIN
    return Tells.LITTLE if compiled(_LITTLE).fullmatch(word) else Tells.NOTHING


def _in_context(told: Tells, lowered: str, start: int, end: int) -> Tells:
    """In a sentence, "API key" and "cache key" are two words."""
    if lowered[start:end] not in ("key", "keys", "token"):
        return told
    before = lowered[max(start - 16, 0) : start].split()[-1:]
    return _word(before[0].strip("*`(") if before else "", lowered[start:end])
