package adversary

import "strings"

// options pairs short and long spellings by program, because the same letter means different
// things elsewhere: -h is a host for psql and help for most. A final = marks an option with a
// value. Options whose order matters, such as rm's -i beside -f, are left out.
var options = map[string]string{
	"chmod": "R,recursive v,verbose",
	"chown": "R,recursive v,verbose",
	"cp":    "R,recursive f,force v,verbose a,archive",
	"curl": "o,output= X,request= H,header= d,data= F,form= T,upload-file= u,user= s,silent L,location " +
		"f,fail k,insecure",
	"docker rm":      "f,force v,volumes",
	"docker rmi":     "f,force",
	"dropdb":         "h,host= p,port= U,username= f,force",
	"git branch":     "d,delete f,force r,remotes q,quiet",
	"git clean":      "f,force n,dry-run q,quiet",
	"git commit":     "m,message= a,all n,no-verify q,quiet",
	"git push":       "f,force d,delete n,dry-run u,set-upstream q,quiet o,push-option=",
	"git tag":        "d,delete f,force a,annotate m,message=",
	"grep":           "r,recursive i,ignore-case n,line-number v,invert-match",
	"kubectl apply":  "n,namespace= f,filename= R,recursive",
	"kubectl delete": "n,namespace= f,filename= l,selector= A,all-namespaces",
	"kubectl get":    "n,namespace= o,output= l,selector= A,all-namespaces",
	"mv":             "f,force v,verbose",
	"mysql":          "h,host= P,port= u,user= D,database= e,execute= B,batch",
	"mysqldump":      "h,host= P,port= u,user= d,no-data A,all-databases",
	"npm install":    "g,global D,save-dev",
	"pg_dump":        "h,host= p,port= U,username= d,dbname= t,table= f,file= F,format= s,schema-only a,data-only",
	"pg_dumpall":     "h,host= p,port= U,username= f,file=",
	"psql":           "h,host= p,port= U,username= d,dbname= c,command= o,output= A,no-align t,tuples-only",
	"rm":             "r,recursive f,force v,verbose d,dir",
	"rsync":          "a,archive r,recursive z,compress v,verbose n,dry-run",
	"wget":           "O,output-document= q,quiet",
}

// lookUp gives an option's other spelling, or "" for one that is not in the table.
func lookUp(program, option string) (other string, takesValue bool) {
	for pair := range strings.FieldsSeq(options[program]) {
		pair, takesValue = strings.CutSuffix(pair, "=")
		short, long, _ := strings.Cut(pair, ",")
		switch option {
		case "-" + short:
			return "--" + long, takesValue
		case "--" + long:
			return "-" + short, takesValue
		}
	}
	return "", false
}
