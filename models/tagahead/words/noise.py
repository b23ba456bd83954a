"""Tags that say nothing about the photo: awards, groups, gear, software and signatures.

The patterns are model-labelled. They are matched against a tag's identity, so they have no spaces.
"""

import re
from collections.abc import Container, Sequence
from functools import cache

from tagahead.tags import identity
from tagahead.words.lexicon import Lexicon


def _any(patterns: str) -> str:
    return "(?:" + "|".join(patterns.split()) + ")"


# Makers whose name starts no ordinary word, so that whatever follows is a model name.
_MAKERS = _any(r"""
    canon(?!ic|i[sz]|gate|bury|sburg|beach|city|law|ry|chet|street|de[l]?[a-z]{4})
    nikon nikkor pentax
    pentacon panasonic lumix(?!ing) minolta konica mamiya hasselblad rollei yashica bronica contax
    leica leitz zeiss carlzeiss tamron tokina zuiko mzuiko voigtl[aä]nder vivitar samyang rokinon
    rokkor takumar fujinon fujifilm fujichrome fujicolor fujica finepix coolpix powershot cybershot
    kodak kodachrome kodacolor ektachrome ektar(?!a) velvia provia(?![nt]) neopan fomapan agfa ricoh
    praktica lubitel holga(?!te|r) lensbaby lomo(?!n[do]|[dt]|gram|s$) raynox cokin(?!g) singhray
    manfrotto yongnuo elinchrom profoto lastolite alienbee pocketwizard cybersync phottix lumopro
    walimex summicron summilux summaron elmarit noctilux nokton distagon sonnar biogon
    sony(?!a(?!lpha|\d)|center|centre) ilce\d dmc[a-z]{1,3}\d dsc[a-z]{0,2}\d eos\d eosr eosdigital
    digitalrebel rebel(?:xt|xs|t\d) grdigital grd\d nex\d rx100 gopro oneplus canoscan epsonv
    hpphotosmart viltrox laowa cinestill instax speedli(?:te|ght) gorillapod ezybox octabox
""")
# Makers and product lines that are also words or places count only before a model name.
_MODELS = _any(r"""
    sigma(?:[a-z]{0,4}\d.*|lens.*|art|ex.*)? olympus(?:[a-z]{0,4}\d.*|pen.*|om.*|mju.*|xa|trip.*)?
    fuji(?:[a-z]{0,3}\d.*|x.*|velvia.*|superia.*|provia.*|astia.*|neopan.*|acros.*|reala.*|pro.*)
    ilford(?:.*\d.*|delta.*|pan.*|film)? polaroid(?:[a-z]{0,4}\d.*|week.*) samsung(?:[a-z]*\d.*)
    samsunggalaxy.* nokia[a-z]*\d.* iphone(?:\d|x|se|o|s?hot|photo|pic).* appleiphone.* shoton.*
    (?:google)?pixel\d.* casioex.* dji(?:mavic|mini|phantom|air|fc).* dji hoya[a-z]*\d.*
    efs?\d{2,}.* af[sp]?(?:dx|nikkor|micro|zoom|vr).* af[sp]\d.* smcp.* helios44.* jupiter[389]
    alpha\d{3,4} dslra\d+ d(?:[1-9]0{1,3}|[3-8][1-6]00|[678][15]0|[34])[sxe]? k(?:[12]0{1,2})d
    [1-7]d(?:m|mk|mark)(?:i+|iv|\d) [157]di{2,3} [1-7]\d?[05]d 1[01]00d 5d[234]? [67]d 1ds.*
    (?:mk|mark)i{2,3} a(?:[1-9]00|[238][35]0|6[0-6]00|7[rs]?i+|7[rs]) e(?:[3-6][0-3]0|pl?[1-7])
    x(?:100[stfv]?|pro\d) [fg]x\d{3} lx[35] fz\d\d sx70 slr680 c330 om10 m645 [rs]b67 rz67
    50[03]c[mwx] sb\d{2,3}(?:dx)? [45]\d0exi* ab\d{3,4} b(?:800|1600) yn\d{3} 285hv s\dis v700
    px\d{3} portra(?:\d.*)? trix(?:\d+)? tmax(?:\d+)? hp5(?:plus)? fp4(?:plus)? superia(?:\d+)?
    astia acros pro400h e100(?:g|vs) rodinal diafine xtol c41 hassy mft m43 apsc foveon
    microfourthirds (?:bw)?g?ndx?\d+ \d+stop(?:nd|per|filter)? (?:lee)?bigstopper
    lee(?:\d.*|filters?) ndgrad.* g?ndfilters? (?:graduated)?neutraldensity(?:filters?)?
    (?:circular)?polari[sz](?:er|ingfilter) niftyfifty (?:kit|prime|l|zoom|macro)lens lseries
    fullframe (?:digital)?slr dslr(?:.*) mirrorless softbox beautydish ballhead batterygrip
    toycamera cameraphone (?:medium|large)format (?:35mm|120|600|slide|expired|instant)film
    6x(?:45|4\.5|6|7|9) 4x5 8x10 (?:high|low)iso iso\d+ \d+(?:iso|asa) f\d\d?\.\d+[a-z]*
    f(?:095|14|18|28|456|3545|3556)[a-z]* \d{2,6}f\d[\d.]*[a-z]*
    (?:1[0-8]|2[48]|55|7[05]|80)(?:105|135|200|250|300)(?:l|vr)? (?:2470|100400)l? 1(?:635|740)l xti
    xsi lca grd d2[xh] ae1 a[56][1-4]0 135film ixus.* kiev[68]\d paintshop.* pscs\d hc110 eos iphone
    samsung usm iso efs afs afd smc ttl cpl g?nd omd nex nik tlr uwa gitzo zenit kenko peleng epson
    helios sekor westcott bowens reala noflash zeroimage
""")
_SOFTWARE = _any(r"""
    (?:adobe)?photoshop(?!ped).* (?:adobe)?lightroom.* photomatix.* picnik.* picasa.* picmonkey
    snapseed.* hipstamatic.* insta(?:gram|good|daily|mood|pic|photo|like|travel).* vsco.*
    igers(?!heim).* shozu.* moblog.* squareformat xproii lordkelvin nofilter camerabag gimp ptgui
    autostitch hugin qtpfsgui rawtherapee darktable silkypix capturenx.* captureone.*
    (?:nik)?(?:silver|color)efex.* efex viveza niksoftware topaz(?:adjust|labs|denoise).* lucisart
    fractalius zerenestacker dxo.* createdby.* elementsorganizer iphoto(?:original|edited)?
    photomerge enblend luminar(?:ai|neo|\d)? eyefi cs[2-6] florabella.* textureby.* \d+(?:xp|exp)
    (?:no|non|not)hdr nophotoshop sooc straightoutofcamera geotag(?:ged|ging)? geocoded
    geo(?:city|state|country)s? notitlechange amaro hefe airme weatherbug frommobileme geolocation
    foursquare tumblr blogged
""")
_GROUPS = _any(r"""
    explored?(?:\d.*)? (?:in|on|seenin|seenon)explore explore(?:front.*|page|top.*|winner.*)
    explored?[a-z]{3}\d+ 1001nights.*
    frontpage.* fp i500 top[vfc]\d+ top\d{2,3}.* \d+(?:views?|faves?|favs?|favou?rites?|comments?)
    \d+v\d+f.* (?:favs?|fv|views)\d+ \d+points \d+commentgroup 500plus.* 500x500 p1f1 1on1.*
    been1of100 world100f 123(?:bw|nature).* tag[1-3] taggedout faved mostfav.* mostinteresting
    (?:delete|save)me(?:\d.*|group|uncensored.*)? (?:delete|save)d?\d+ \d+[vf] 1in10f.* .*top20.*
    (?:exc|great|taip|(?:un)?popolo|lmff|pix|pick|vision|tccomp|favorites|msh|mes|cwd)\d+
    bestnature.* .*(?:views|photo)winner \dwaychallenge \d+vistas sfchronicle.* 1(?:on)?explore
    nycpb gwl urbanfragments novideo fav mathmap stuckincustoms 7daysofshooting
    365(?:more|icon|toy.*) cwd (?:deleted|saved)by(?:the)?dele?t.* a?bigfave.* (?:an)?awesomeshots?
    supershots? impressedbeaut.* naturesfinest.* naturesbest natureselegantshots aplusphoto
    superaplus spec(?:animal.*|nature|land) searchthebest mywinners? superbmasterpiece artlibres?
    autaut mygearandme.* rememberthatmoment.* vosplusbellesphotos catchycolou?rs.* ltytr\d
    blinkagain (?:golden|theperfect|great|diamondclass|vigilant|excellent)photographers?.*
    platinum(?:ph|he).* outstandingshots? utata.* iceboxcool magicdonkey wowiekazowie superhearts
    \d+faves.*
    the(?:unforgettablepictures|pinnaclehof|littledoglaughed|galaxy|catwhoturned.*|4elements)
    thegalleryof.* ultimateshot .{6,}[sy]aoi instantfave tenpositive bestofr bestofweek\d*
    betterthangood ysplix photofool unanicool infinestyle bigmomma (?:virela|gardela)\d* herowinner
    winner500.* absolute(?:golden.*|blackandwhite|lystunning.*) visipix twphch.* isawyoufirst
    topphotoblog coolestphotographers foitsop omot firstquality bluelist gtaggroup
    highquality(?:dogs|animals) animalkingdomelite fivestarsgallery weeklysurvivor newvision
    peregrino27.* ☆.* magicunicorn.* digitalcameraclub vision(?:quality)?group concordians
    epiceditsselection activeassignment.* sqb[wb]e? bsquare hcsp avision fpoe spn[pc] 100strangers
    (?:gotham|chicago|london|boston|austin|seattle|sf|dc|la|toronto|philly|phill)ist strobist.*
    .*strobist(?:pool|info|com)? seerule\d bokeh(?:licious|holics|hearts|wednesday) macrolicious
    h(?:bw|ff|mm|ss|bm|mb|pad\d*) macromondays? (?:happy)?fenced?friday benchmonday sliderssunday
    clich[eé]saturday featheryfriday happybokehwednesday fotosondag roidweek.*
    (?:project|proyecto)(?:36[56]|52).* 36[56](?:\d{4}|days?|project|tage|alumni|the.*)? 52weeks.*
    52\d{4} p50\d* \d{4}yip (?:photo|pic|picture|onephoto|one)aday.* \d+photosaday
    .*(?:photo|pic|picture|shot)ofthe(?:day|week) fotocompetition.* photocontest.* ilovenature
    (?:bw|blackwhite)(?:dreams|photos) justpentax pentaxart worldcars autogespot guessed[a-z]+
    guesswhere.* foundinsf bestcaptures.* galleryof.*shots lafotodelasemana naturewatcher
    blueribbonwinner.* .+(?<!par)(?<!moral)excellence .*quality(?:only|pictures|group).*
    .*challenge(?:you|group|factory|winner).* (?:our|the)?daily(?:challenge|shoot)
    friendlychallenges
    .*(?:photo|photographer|photographers|star|heart|gold|white|colou?r|art|nature|betterthan)awards?
    soe odc\d? dri totw fgr hcs trp bej coth\d? faves? napg getty explorefp hppt hggt hnff otw ybp
    kvdl hfg diypfav ostrellina natureycrap reflectyourworld allxpressus beyondbokeh shuttersisters
    travelsofhomerodyssey homers(?:iliad|beauty.*) beautyshoots stunning(?:skies|photogpin)
    pwpartlycloudy earthasia welcomeuk coastuk regionwide ishootfilm (?:the)?impossibleproject
    truthandillusion photostream viewlarge onblack showinrecentset thanksforviewing
    no(?:inserts|logos|banners).* donotuse.* pleasedonot.* ccby.* creativecommons cc0
    stock(?:photos?|images?|photography)
""")
_ANYWHERE = _any(r"""
    © [a-z]{2}= allrightsreserved ^copyright(?:ed)?(?:$|\d|by) flickr flikr ^interestingness
    getty(?!s|cent|mus|villa|$) ^www ^https? focallength ^exif uploadedby mmf\d
    \d{2,}mm(?![aeiou][a-z]{3})
""")
_SIGNED = re.compile(r"(.{4,}?)photograph(?:y|er|ie|e)?(?:com)?$|photo(?:graphy)?by.|.photos?com$")
_INSTAGRAM = frozenset(["instagramapp", "instagram app", "uploaded:by=instagram"])
_ADDED_BY_INSTAGRAM = re.compile(
    _any(r"""
        square iphoneography uploaded normal aden brannan clarendon crema earlybird gingham hudson
        inkwell juno lark lo-?fi lomo-?fi ludwig mayfair nashville perpetua reyes rise sierra
        slumber sutro toaster valencia walden willow
    """),
    re.IGNORECASE,
)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    whole = f"{_MAKERS}.*|{_MODELS}|{_SOFTWARE}|{_GROUPS}"
    return re.compile(whole), re.compile(_ANYWHERE)


def is_noise(tag: str, subjects: Container[str] | None = None) -> bool:
    """Whether a tag is an award, a group, gear, software, a machine tag or a signature.

    Args:
        subjects: Keys of what can be photographed, which tell ``street photography`` from
            ``Jane Roe photography``. By default they are the lexicon's words.
    """
    key = identity(tag)
    whole, anywhere = _patterns()
    if anywhere.search(key) or whole.fullmatch(key):
        return True
    if "photo" not in key or not (signed := _SIGNED.search(key)):
        return False
    subjects = Lexicon.load() if subjects is None else subjects
    return key not in subjects and signed[1] not in subjects


def without_app_tags(tags: Sequence[str]) -> Sequence[str]:
    """Less the ordinary words that Instagram added to each upload: its shape and filter."""
    if _INSTAGRAM.isdisjoint(tags):
        return tags
    return [tag for tag in tags if not _ADDED_BY_INSTAGRAM.fullmatch(tag)]
