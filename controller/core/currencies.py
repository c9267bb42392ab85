"""How many decimals each currency has: its minor unit in ISO 4217, as published on 1 January 2026.

The list is stated here, so that no upgrade of a library can rescale a table's money.
"""

from typing import Annotated, TypedDict

from msgspec import Meta

from drivers.errors import ConfigError

_NO_DECIMALS = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"
_THREE_DECIMALS = "BHD IQD JOD KWD LYD OMR TND"
_FOUR_DECIMALS = "CLF UYW"
_TWO_DECIMALS = """
    AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BMD BND BOB BOV BRL BSD BTN BWP BYN BZD CAD CDF CHE CHF
    CHW CNY COP COU CRC CUP CVE CZK DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GTQ GYD HKD HNL
    HTG HUF IDR ILS INR IRR JMD KES KGS KHR KPW KYD KZT LAK LBP LKR LRD LSL MAD MDL MGA MKD MMK MNT MOP MRU
    MUR MVR MWK MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD PAB PEN PGK PHP PKR PLN QAR RON RSD RUB SAR SBD SCR
    SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TOP TRY TTD TWD TZS UAH USD USN UYU UZS VED
    VES WST XAD XCD XCG YER ZAR ZMW ZWG
"""
_WITHOUT_MINOR_UNIT = "XAG XAU XBA XBB XBC XBD XDR XPD XPT XSU XTS XUA XXX"  # metals, play money and the like

# These are not in the present list, but earlier releases took them, and their tables must still open.
_FORMER_NO_DECIMALS = "ADP BYR ESP ITL LUF MGF TRL"
_FORMER = """
    AFA ALK ANG AOK AON AOR ARA ARL ARM ARP ATS AZM BAD BAN BEC BEF BEL BGL BGM BGN BGO BOL BOP BRB BRC BRE
    BRN BRR BRZ BUK BYB CLE CNH CNX CSD CSK CUC CYP DDM DEM ECS ECV EEK ESA ESB FIM FRF GEK GHC GNS GQE GRD
    GWE GWP HRD HRK IEP ILP ILR ISJ KRH KRO LTL LTT LUC LUL LVL LVR MAF MCF MDC MKN MLF MRO MTL MTP MVP MXP
    MZE MZM NIC NLG PEI PES PLZ PTE RHD ROL RUR SDD SDP SIT SKK SLL SRG STD SUR TJR TMM TPE UAK UGS USS UYP
    VEB VEF VNN XEU XFO XFU XRE YDD YUD YUM YUN YUR ZAL ZMK ZRN ZRZ ZWD ZWL ZWR
"""

DIGITS = {
    code: digits
    for digits, codes in (
        (0, f"{_NO_DECIMALS} {_FORMER_NO_DECIMALS}"),
        (2, f"{_TWO_DECIMALS} {_WITHOUT_MINOR_UNIT} {_FORMER}"),
        (3, _THREE_DECIMALS),
        (4, _FOUR_DECIMALS),
    )
    for code in codes.split()
}

# Releases up to 0.2.0 recorded no decimals, and took them from Babel. Some version of it, from 2.14 to 2.19,
# gave these none. A code whose entry in DIGITS is ever changed belongs here too.
_IN_DOUBT = "AFN ALL COP HUF IDR IQD IRR KPW LAK LBP MGA MMK MRO RSD SLL SOS STD SYP TMM YER ZMK ZWD".split()


class Currency(TypedDict):
    currency: str
    currency_digits: Annotated[
        int | None,
        Meta(description="With 2, the amount 356 is 3.56. Null until an older journal's owner has said."),
    ]


def unrecorded_digits(currency: str) -> int | None:
    """The decimals of a journal that records none, or None if only its owner knows them."""
    return None if currency in _IN_DOUBT else DIGITS.get(currency)


def agreed_digits(currency: str, in_journal: int | None, configured: int | None) -> int:
    """The decimals with which an existing journal goes on. Raises ConfigError sooner than rescale it."""
    if in_journal is None:
        if configured is None:
            iso = DIGITS[currency]
            raise ConfigError(
                f"table.currency_digits: this journal does not record how many decimals {currency} has, and "
                f"earlier releases may have shown none, where ISO 4217 has {iso}. Say once what an amount of "
                f"150000 has meant at this table: under [table], write currency_digits = 0 for 150,000 "
                f"{currency}, or currency_digits = {iso} for {150_000 / 10**iso:,.{iso}f} {currency}."
            )
        return configured
    if configured not in (None, in_journal):
        raise ConfigError(
            f"table.currency_digits: the journal's amounts have {in_journal} decimals, which is fixed for "
            "its life. Remove the key, or give this table a new table.state_dir."
        )
    return in_journal
