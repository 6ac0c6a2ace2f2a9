package node

import "testing"

func TestSecretsByNameAndByValue(t *testing.T) {
	for _, variable := range []string{
		"SSHPASS=x", "BW_SESSION=x", "OP_SESSION_my=x", "DBPASS=x", "STOREPASS=x", "PASS=x", "DB_PW=x", "SECRET_KEY_BASE=x",
		"DOCKER_AUTH_CONFIG=x", "ConnectionStrings__Default=x", "SQLAZURECONNSTR_db=x",
		"DB=jdbc:postgresql://db/app?user=a&password=x", "DB=jdbc:sqlserver://db;user=a;Password=x", "DB=jdbc:oracle:thin:scott/tiger@db:1521:x",
		"DB=Server=db;Uid=a;Pwd=x;", "DB=host=db password = 'x'", "DB=app:x@tcp(db:3306)/app", "DB=redis://:x@db",
		"STORE=AccountName=a;AccountKey=x", "STORE=https://a/b?sv=1&sig=x", "JAVA_OPTS=-Ddb.password=x", `CONFIG={"password": "x"}`,
	} {
		if visible, _ := Withhold([]string{variable}, nil); len(visible) > 0 {
			t.Errorf("%s is passed on", variable)
		}
	}
	for _, variable := range []string{
		"SSH_ASKPASS=/bin/ask", "DESKTOP_SESSION=gnome", "XDG_SESSION_ID=1", "DBUS_SESSION_BUS_ADDRESS=unix:path=/run/bus", "PROXY_BYPASS=x",
		"DB=jdbc:postgresql://db/app?user=a", "DB=Server=db;Password=;", "PGPASSFILE=/a", "PWD=/src", "CFLAGS=-fpass=x",
	} {
		if visible, _ := Withhold([]string{variable}, nil); len(visible) == 0 {
			t.Errorf("%s is withheld", variable)
		}
	}
}
