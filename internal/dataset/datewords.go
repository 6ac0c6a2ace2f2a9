package dataset

import (
	"strings"
	"sync"
	"time"
)

// monthNames has a line for each language, and for each form that dates give its months.
const monthNames = `january february march april may june july august september october november december
janvier février mars avril mai juin juillet août septembre octobre novembre décembre
januar februar märz april mai juni juli august september oktober november dezember
jänner feber mrz april mai juni juli august september oktober november dezember
enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre
gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre
janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
januari februari maart april mei juni juli augustus september oktober november december
januari februari mrt april maj juni juli augusti september oktober november desember
januar februar marts april maj juni juli august september oktober november december
stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia
ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık
января февраля марта апреля мая июня июля августа сентября октября ноября декабря
январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь`

const weekdayNames = `monday tuesday wednesday thursday friday saturday sunday
lundi mardi mercredi jeudi vendredi samedi dimanche montag dienstag mittwoch donnerstag freitag samstag sonntag
lunes martes miércoles jueves viernes sábado domingo lunedì martedì mercoledì giovedì venerdì sabato domenica
maandag dinsdag woensdag donderdag vrijdag zaterdag zondag segunda terça quarta quinta sexta sábado domingo feira`

// dateWords gives the month of each folded name, and of its starts of three letters or more. For a weekday it gives
// -1 for Monday to -7.
var dateWords = sync.OnceValue(func() map[string]time.Month {
	starts := func(name string) (all []string) {
		letters := []rune(Folded(name))
		for n := 3; n <= len(letters); n++ {
			all = append(all, string(letters[:n]))
		}
		return all
	}
	words := map[string]time.Month{}
	for i, name := range strings.Fields(weekdayNames) {
		for _, start := range starts(name) {
			words[start] = -time.Month(i%7 + 1)
		}
	}
	for i, name := range strings.Fields(monthNames) {
		for _, start := range starts(name) {
			words[start] = time.Month(i%12 + 1)
		}
	}
	delete(words, "jui") // juin or juillet
	return words
})

// zoneOffset returns the hours that a zone is ahead of UTC, if its abbreviation stands for no other.
func zoneOffset(name string) (hours int, known bool) {
	switch name {
	case "Z", "UTC", "GMT", "WET":
		return 0, true
	case "CET", "WEST":
		return 1, true
	case "CEST", "EET":
		return 2, true
	case "EEST", "MSK":
		return 3, true
	case "JST", "KST":
		return 9, true
	case "EDT":
		return -4, true
	case "EST":
		return -5, true
	case "MDT":
		return -6, true
	case "MST", "PDT":
		return -7, true
	case "PST":
		return -8, true
	}
	return 0, false
}
